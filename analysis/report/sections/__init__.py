"""The report's sections, in order. One that has nothing to say is left out."""

from analysis.report.sections import findings, methods, people, questions, searching, sites, success, suggestions

SECTIONS = (
    findings.section,
    success.section,
    suggestions.tried,
    questions.section,
    suggestions.worth_adding,
    searching.section,
    sites.section,
    success.further_tests,
    people.section,
    people.questionnaire,
    questions.paths_section,
    methods.section,
)
