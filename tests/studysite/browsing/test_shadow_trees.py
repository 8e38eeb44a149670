from studysite.browsing.shadow_trees import OPENING_TREES
from tests.support.streams import edited


def test_only_the_attribute_changes():
    page = b"""<p>shadowrootmode=closed <TEMPLATE id='a>b' shadowRootMode = 'closed'><b>closed</b></template>
        <script>hashed = "<template shadowrootmode=closed>"</script>"""
    assert edited([page], OPENING_TREES) == page.replace(b"'closed'", b"'open'")
