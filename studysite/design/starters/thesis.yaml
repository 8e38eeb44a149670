# Three sites in three treatments, as in Petříček (2007). Give each site its address and each question its answers.
name: new
title: Finding things on a foreign ministry's site
time_limit: 45m
payment: {currency: GBP, flat: 5.00, per_correct: 0.50}
consent: |
  We are studying how easy it is to find things on government websites. The websites are being tested, not you.

  We record your answers and the pages that you view, but not your name. You may withdraw at any time, and your
  answers will then be erased.
instructions: |
  Imagine that you are a citizen of the country that the questions name. Find each answer as quickly as you can.
sites:
  first:
    words: {country: the first country}
  second:
    words: {country: the second country}
  third:
    words: {country: the third country}
treatments:
  web: {browse: web}
  site: {browse: site}
  links: {browse: site, search: false}
questions:
  - id: visa
    text: You hold a passport from {country} and plan two weeks' holiday in Vietnam. Do you need a visa?
    choices: ["Yes, before I travel", "Yes, on arrival", "No"]
  - id: berlin
    text: In which street is the Berlin embassy of {country}?
  - id: documents
    text: A foreign university wants your diploma from {country} officially authenticated. What does one document cost?
  - id: outbreak
    text: Find the page on which the government of {country} advises travellers about a current outbreak of disease.
    kind: page
  - id: unsafe
    text: Name one country that the government of {country} now tells its citizens not to visit at all.
  - id: embassy
    text: What is the web address of the Czech embassy in {country}?
  - id: passport
    text: Your passport from {country} is stolen abroad. What does an emergency replacement cost?
  - id: arrest
    text: You are a citizen of {country}, under arrest abroad. Find the page that says whether a consul will visit you.
    kind: page
  - id: salary
    text: What does a graduate earn in the first year in the diplomatic service of {country}?
  - id: ambassador
    text: What is the surname of the ambassador of {country} to Japan?
questionnaire:
  - {id: skill, text: "How skilled are you at using the Internet?", scale: 7, ends: [Beginner, Expert], when: before}
  - {id: comments, text: "What made things hard to find?"}
covariate: skill
