"""The pages and the study with which the gateway is tested."""

import base64
import hashlib
import io
import json

from aiohttp import web
from matplotlib.figure import Figure

from tests.support.sites import page, redirect, reply
from tests.support.studies import study_source

SCRIPT = "window.verified = true"
INTEGRITY = "sha256-" + base64.b64encode(hashlib.sha256(SCRIPT.encode()).digest()).decode()
DOT = reply(body='<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>', kind="image/svg+xml")
WAYS = ("link", "blank", "top", "window", "script", "form", "redirect", "refresh", "header")


def a_pdf():
    figure = Figure()
    figure.text(0.2, 0.5, "A sofa costs £27")
    file = io.BytesIO()
    figure.savefig(file, format="pdf")
    return file.getvalue()


def ways_to(origin, name):
    """The pages from which each of WAYS leads to /WAY at this origin."""
    body = f"""<a id=link href={origin}/link>link</a> <a id=blank href={origin}/blank target=_blank>blank</a>
        <a id=top href={origin}/top target=_top onclick="event.stopPropagation()">top</a>
        <button id=window onclick="window.open('{origin}/window')">window</button>
        <button id=script onclick="location.href = '{origin}/script'">script</button>
        <form action={origin}/form target=_blank><button id=form>form</button></form>
        <a id=redirect href=/{name}/moved>redirect</a> <a id=refresh href=/{name}/refreshing>refresh</a>
        <a id=header href=/{name}/headed>header</a> <a id=mail href=mailto:help@example.org>mail</a>"""
    return {
        f"/{name}": page(body=body),
        f"/{name}/moved": redirect(f"{origin}/redirect"),
        f"/{name}/refreshing": f"<meta http-equiv=refresh content='0; url={origin}/refresh'>",
        f"/{name}/headed": reply(body=page(), Refresh=f"0; url={origin}/header"),
    }


def site_pages(site, shop, cdn, outside):
    strict = f"""<link rel=stylesheet href={cdn}/old.css>
        <script src={cdn}/lib.js integrity={INTEGRITY} crossorigin></script>
        <script src=/relative.js></script><script src=/forbidden/bad.js></script>
        <script type=module src={cdn}/app/main.js></script><img id=own src={site}/dot.svg>
        <iframe src={shop}/inner></iframe><script nonce=a>
        document.body.insertAdjacentHTML("beforeend", "<img id=built src=" + "{cdn}" + "/dot.svg>");
        omitted = fetch("/cookie", {{credentials: "omit"}}).then((response) => response.text());
        worked = new Promise((done) => new Worker("{site}/work.js").onmessage = ({{data}}) => done(data))</script>"""
    policy = f"default-src 'self' {cdn} {shop}; script-src {site}/relative.js {site}/work.js {cdn} 'nonce-a'"
    buster = """<style id=hide>body { display: none !important }</style><p>Still here
        <script>if (self === top) hide.remove(); else top.location = self.location</script>"""
    forms = f"""<form method=post action=/contact><input name=words><button id=send>Send</button></form>
        <form method=post action={site}/bins><input name=street><button id=bins>Look up</button></form>
        <form method=post action=/find><input type=search name=q></form><input id=secret type=password>
        <button id=order onclick="ordered = fetch('/order', {{method: 'POST'}}).then((answer) => answer.status)">
        Order</button>
        <script>loaded = fetch("/graphql", {{method: "POST", body: "{{}}"}}).then((answer) => answer.status)</script>"""
    cookies = [("Set-Cookie", "own=1"), ("Set-Cookie", "all=2; Domain=127.0.0.1; Secure; SameSite=None")]
    return {
        "/": page("/file.pdf", "/report.docx", "/forms", "/tracked"),
        "/strict": reply(body=page(body=strict), Content_Security_Policy=policy, X_Frame_Options="DENY"),
        "/relative.js": reply(body="relative = true", kind="text/javascript"),
        "/forbidden/bad.js": reply(body="bad = true", kind="text/javascript"),
        "/work.js": reply(
            body=f"fetch('{cdn}/lib.js').then((answer) => postMessage(answer.ok))", kind="text/javascript"
        ),
        "/dot.svg": DOT,
        "/buster": page(body=buster),
        "/welcome": lambda request: web.Response(text=page(), content_type="text/html", headers=cookies),
        "/file.pdf": reply(body=a_pdf(), kind="application/pdf"),
        "/report.docx": reply(body="words", kind="application/msword", Content_Disposition="attachment"),
        "/forms": page(body=forms),
        "/tracked": page(body=f"<script src={cdn}/matomo.js></script><img src={cdn}/dot.svg>"),
        "/lacking": page(body=f"<img src={outside}/dot.svg><iframe src={outside}/map></iframe>"),
        "/kept": reply(body=page(body="<input type=search>"), Cache_Control="max-age=3600"),
        "/shared-menu": page(
            body=f"<script>menu = fetch('{cdn}/page').then((answer) => answer.ok, () => false)</script>"
        ),
        "/menu": "<frameset cols=*,*><frame name=menu src=/choices><frame name=main src=/link></frameset>",
        "/choices": page(body=f"<a target=main href={site}/chosen>Choose</a>"),
    }


def sending_pages():
    """Each link's script sends a POST to /sent/ID, and leaves its status in `statuses`."""
    body = """<a id=action href=/like onclick="send(id); return false">Like</a>
        <a id=anchor href=# onclick="setTimeout(send, 50, id)">Like</a>
        <a id=first href=/basket onclick="send(id); move(href); return false">Add</a>
        <a id=aside href=/add onclick="move('/thanks'); send(id); return false">Add</a>
        <form><input type=search><a id=within href=/like onclick="send(id); return false">Like</a></form>
        <button id=framing onclick="frame(() => send(id))">Order</button>
        <a id=router href=/next onclick="move(href); send(id); return false">Next</a>
        <a id=hash href=#/route onclick="onhashchange = () => send(id)">Next</a>
        <script>statuses = {};
        send = async (id) => statuses[id] = (await fetch(`/sent/${id}`, {method: "POST"})).status;
        move = (url) => history.pushState(null, "", url);
        frame = (onload) => document.body.append(Object.assign(document.createElement("iframe"), {src: "/one", onload}))
        </script>"""
    return {"/sending": page(body=body)}


def treated_study(sites):
    """A second study of the same site, with its search off and a link added to its home page."""
    design = json.loads(study_source(sites, name="another"))
    added = {"site": "a", "source": "/", "target": "/bins", "text": "Bin days"}
    design["treatments"] = {"treated": {"browse": "site", "search": False, "add": {"links": [added]}}}
    return json.dumps(design)
