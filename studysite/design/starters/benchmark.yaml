# One site, measured so that it can be measured again. Give it its address, and add your own questions.
name: new
title: How well people find things on our site
time_limit: 30m
start: home
order: latin
consent: |
  We are measuring how easy it is to find things on a website. The website is being tested, not you.

  We record your answers and the pages that you view, but not your name. You may withdraw at any time.
sites:
  site: {}
treatments:
  site: {browse: site}
questions:
  - id: q1
    text: Find the page that gives a telephone number for enquiries.
    kind: page
questionnaire:
  - {use: seq}
  - {use: sus}
  - {id: comments, text: "What made things hard to find?"}
