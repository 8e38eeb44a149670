"""Sending a page through the editor of tags, in given pieces."""

import asyncio

from studysite.browsing.tag_editing import with_edited_tags


def passed_on(pieces, edits, codec="latin-1"):
    async def rest():
        for piece in pieces[1:]:
            yield piece

    async def read():
        return [piece async for piece in with_edited_tags(pieces[0], rest(), codec, edits)]

    return asyncio.run(read())


def edited(pieces, edits, codec="latin-1"):
    return b"".join(passed_on(pieces, edits, codec))
