from django.urls import path
from django.http import HttpResponse

app_name = "console"
urlpatterns = [path("", lambda r: HttpResponse("x"), name="home")]
