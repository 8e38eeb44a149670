from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from studysite.console import accounts, crawls, people, power, previews, room, structure, studies
from studysite.console.editor import views as editor

app_name = "console"
_STUDY, _CRAWL = "studies/<name>/", "crawls/<name>/"
urlpatterns = [
    path("sign-in", LoginView.as_view(template_name="console/sign_in.html"), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("setup", accounts.set_up, name="set-up"),
    path("demo", accounts.enter_demo, name="demo"),
    path("", studies.home, name="home"),
    path("accounts", accounts.manage, name="accounts"),
    path("new-study", studies.new, name="new-study"),
    path(_STUDY, studies.overview, name="study"),
    path(f"{_STUDY}delete", studies.delete, {"kind": "study"}, name="delete-study"),
    path(f"{_STUDY}results/<cohort>.<suffix>", studies.results, name="results"),
    path(f"{_STUDY}preflight", studies.preflight, name="preflight"),
    path(f"{_STUDY}preview", previews.preview, name="preview"),
    path(f"{_STUDY}sample-size", power.sample_size, name="power"),
    path(f"{_STUDY}design/", editor.outline, name="design"),
    path(f"{_STUDY}design/file", editor.study_file, name="study-file"),
    path(f"{_STUDY}design/import", editor.import_questions, name="import"),
    path(f"{_STUDY}design/regrade", editor.regrade, name="regrade"),
    path(f"{_STUDY}design/<kind>/", editor.edit, name="edit"),
    path(f"{_STUDY}design/<kind>/<int:place>", editor.edit, name="edit"),
    path(f"{_STUDY}design/<kind>/<int:place>/arrange", editor.arrange, name="arrange"),
    path(f"{_STUDY}sessions/", room.sessions, name="sessions"),
    path(f"{_STUDY}sessions/<int:number>/", room.monitor, name="session"),
    path(f"{_STUDY}sessions/<int:number>/cards", room.cards, name="cards"),
    path(f"{_STUDY}sessions/<int:number>/payments", room.payment_sheet, name="payments"),
    path(f"{_STUDY}payments", room.payment_sheet, name="payments"),
    path(f"{_STUDY}payments.csv", room.payment_table, name="payment-table"),
    path(f"{_STUDY}participants/", people.index, name="people"),
    path(f"{_STUDY}participants/<int:number>/", people.person, name="person"),
    path(f"{_STUDY}participants/<int:number>/act", room.act, name="act"),
    path("crawls/", crawls.index, name="crawls"),
    path("new-crawl", crawls.start, name="new-crawl"),
    path("side-by-side", structure.side_by_side, name="side-by-side"),
    path("change/<before>/<after>", structure.change, name="change"),
    path(_CRAWL, crawls.overview, name="crawl"),
    path(f"{_CRAWL}control", crawls.control, name="control-crawl"),
    path(f"{_CRAWL}limits", crawls.start, name="crawl-limits"),
    path(f"{_CRAWL}delete", studies.delete, {"kind": "crawl"}, name="delete-crawl"),
    path(f"{_CRAWL}pages/", crawls.pages, name="crawl-pages"),
    path(f"{_CRAWL}pages/<int:number>", crawls.page, name="crawl-page"),
    path(f"{_CRAWL}broken", crawls.broken, name="broken"),
    path(f"{_CRAWL}graph.<suffix>", crawls.graph, name="graph"),
    path(f"{_CRAWL}structure", structure.of_crawl, name="structure"),
]
