"""Pages with every kind of frame that may have no service worker, in their markup and made by their scripts."""

import base64
import html
import json
from urllib.parse import quote

from crawler.web.media import XHTML, XHTML_NAMESPACE
from tests.support.sites import page, redirect, reply

# Each is run with the frame's content as `text`, and its `kind`. `tag` is a sandboxed frame's markup.
SCRIPTED = {
    "blank": "written(add(frame({})))",
    "blank-in-shadow": "written(shadow().appendChild(frame({})))",
    "appended": "add(frame({sandbox, srcdoc: text}))",
    "appended-within": "box().appendChild(new Text()).after(around(frame({sandbox, srcdoc: text})))",
    "appended-in-shadow": "shadow().append(frame({sandbox, srcdoc: text}))",
    "appended-served": "add(frame({sandbox, src: `/framed/${kind}`}))",
    "filled-later": "Object.assign(add(frame({})), {sandbox, srcdoc: text})",
    "set-later": "Object.assign(add(frame({})), {sandbox}).setAttribute('srcdoc', text)",
    "inner-html": "box().innerHTML = tag",
    "adjacent-html": "box().insertAdjacentHTML('beforeend', tag)",
    "written": "document.write(tag)",
    "written-in-parts": "document.write(tag.slice(0, 4), tag.slice(4))",
    "written-with-number": "document.write(tag, 1); requireSeal(document.body.lastElementChild)",
    "trusted": "box().innerHTML = trustedTypes.createPolicy('own', {createHTML: (made) => made}).createHTML(tag)",
    "template": "add(Object.assign(document.createElement('template'), {innerHTML: tag}).content.cloneNode(true))",
    "parsed": "add(new DOMParser().parseFromString(tag, 'text/html').body.firstChild)",
    "blob": "add(frame({src: blob(text)}))",
    "sandboxed-blob": "add(frame({sandbox, src: blob(text)}))",
}
TOOLS = """sandbox = "allow-scripts";
    frame = (properties) => Object.assign(document.createElement("iframe"), properties);
    add = (node) => document.body.appendChild(node);
    box = () => add(document.createElement("div"));
    around = (node) => document.createElement("p").appendChild(node).parentNode;
    shadow = () => box().attachShadow({mode: "closed"});
    blob = (text) => URL.createObjectURL(new Blob([text], {type: "text/html"}));
    requireSeal = (frame) => { if (!frame.hasAttribute("csp")) throw Error("The frame is not sealed.") };
    written = ({contentDocument}) => { contentDocument.write(text); contentDocument.close() };"""


def sandboxed(text):
    return f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(text)}"></iframe>'


def in_script(text):
    return json.dumps(text).replace("<", "\\u003c")


def declared(mode, markup):
    return f"<div><template shadowrootmode={mode}>{markup}</template></div>"


def frames_in_markup(content, site):
    def encoded(kind):
        return base64.b64encode(content(kind).encode()).decode()

    made_within = f"<body><script>document.body.innerHTML = {in_script(sandboxed(content('made-in-srcdoc')))}</script>"
    return {
        "srcdoc": f'<iframe srcdoc="{html.escape(content("srcdoc"))}"></iframe>',
        "sandboxed": sandboxed(content("sandboxed")),
        "nested": f'<iframe srcdoc="{html.escape(sandboxed(content("nested")))}"></iframe>',
        "made-in-srcdoc": f'<iframe srcdoc="{html.escape(made_within)}"></iframe>',
        "data": f'<iframe src="data:text/html,{quote(content("data"))}"></iframe>',
        "base64": f'<iframe sandbox=allow-scripts src="data:text/html;base64,{encoded("base64")}"></iframe>',
        "served": "<iframe sandbox=allow-scripts src=/framed/served?a=1#top></iframe>",
        "absolute": f"<iframe sandbox=allow-scripts src={site}/framed/absolute></iframe>",
        "redirected": "<iframe sandbox=allow-scripts src=/framed/moved></iframe>",
        "hidden": "<iframe sandbox=allow-scripts src=/framed/hidden hidden></iframe>",
        "declared": declared("open", f"<iframe sandbox=allow-scripts src={site}/framed/declared></iframe>"),
        "closed": declared("closed", "<iframe sandbox=allow-scripts src=/framed/closed hidden></iframe>"),
        "by-header": "<iframe src=/framed/by-header></iframe>",
        "xhtml": "<iframe src=/holding/xhtml></iframe>",
        "utf-16": "<iframe src=/holding/utf-16></iframe>",
        "object": "<object data=/framed/object type=text/html></object>",
    }


def framing_pages(markup, site):
    """Return the pages, of which /frames has the frames, and the kinds that then join its `done`.

    `markup` gives what a kind of frame holds, and `site` is put before one frame's path.
    """

    def content(kind):
        tell = f"top[0].postMessage({{kind: '{kind}'}}, '*')"
        return f'<body onload="{tell}">{markup(kind)}'

    in_markup = frames_in_markup(content, site)
    scripts = ""
    for kind, script in SCRIPTED.items():
        values = f"kind = '{kind}'; text = {in_script(content(kind))}; tag = {in_script(sandboxed(content(kind)))}"
        scripts += f"{values}; {script};\n"
    body = f"""<script>done = new Set(); onmessage = ({{data}}) => data.kind && done.add(data.kind)</script>
        {"".join(in_markup.values())}
        <iframe sandbox src=/framed/scriptless onload="done.add('scriptless')"></iframe>
        <script>{TOOLS}{scripts}</script>"""
    kinds = [*in_markup, *SCRIPTED, "scriptless"]
    pages = {f"/framed/{kind}": content(kind) for kind in kinds}
    pages["/framed/moved"] = redirect("/framed/redirected")
    pages["/framed/by-header"] = reply(body=content("by-header"), Content_Security_Policy="sandbox allow-scripts")
    xhtml = f'<html xmlns="{XHTML_NAMESPACE}"><body>{sandboxed(content("xhtml"))}</body></html>'
    pages["/holding/xhtml"] = reply(body=xhtml, kind=XHTML)
    pages["/holding/utf-16"] = reply(body=page(body=sandboxed(content("utf-16"))).encode("utf-16"))
    return pages | {"/frames": page(body=body)}, kinds


def hinting_page(url):
    """A page that asks the browser, in four ways, to connect early to this address."""
    body = f"""<link rel=preconnect href={url}><link href={url} rel="dns-prefetch preconnect" crossorigin><script>
        document.head.append(Object.assign(document.createElement("link"), {{rel: "preconnect", href: "{url}"}}));
        document.head.insertAdjacentHTML("beforeend", "<link rel='preconnect' href={url}>")</script>"""
    return page(body=body)
