"""The report's sections, in order. One that has nothing to say is left out."""

from analysis.report.sections import findings, methods, people, questions, searching, sites, success, suggestions

SECTIONS = (
    findings.section,
    success.section,
    suggestions.tried,
    success.further_tests,
    questions.section,
    searching.section,
    sites.section,
    suggestions.worth_adding,
    people.section,
    people.questionnaire,
    questions.paths_section,
    methods.section,
)
