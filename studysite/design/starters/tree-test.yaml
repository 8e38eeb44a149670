# Write questions that do not use the words of the menu's labels.
# With a second tree, each person tries one. To have everyone try both, add `within: [site]`.
name: new
title: Where would you look?
time_limit: 20m
order: random
outcome: completion
consent: |
  We are testing the menu of a website. The menu is being tested, not you.

  We record what you click and how long it takes, but not your name. You may withdraw at any time.
sites:
  menu:
    tree: ""
questions: []
