name: demo
title: Finding things on three public-service sites
seed: 2006
time_limit: 45m
payment: {currency: GBP, flat: 5.00, per_correct: 0.50}
consent: |
  This is navlab's demo. The sites are fictional, and **nobody is paid**.

  Your answers and the pages that you view are stored on this computer, as a pilot.
instructions: |
  You will be asked about the public services of a fictional country.
sites:
treatments:
  web: {browse: web}
  site: {browse: site}
  links: {browse: site, search: false}
questions:
questionnaire:
  - {id: skill, text: "How skilled are you at using the Internet?", scale: 7, ends: [Beginner, Expert], when: before}
  - {use: sus}
covariate: skill
