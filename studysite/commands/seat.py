import asyncio
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from studysite.seat.browsers import find_browser
from studysite.seat.ticket import Ticket, fetch_ticket, server_address
from studysite.terminal import note, print_json, say


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("server", metavar="SERVER_URL", help="as `navlab serve` prints it, or a preview's address")
    add("--print", action="store_true", help="give the URL, the proxy and the CA file instead of opening a browser")
    add("--json", action="store_true", help="as --print, in JSON")
    add("--browser", metavar="PROGRAM", help="a Chromium, Chrome, Edge or Firefox (the first one found)")
    add("--repeat", action="store_true", help="open a fresh seat whenever the browser is closed")


def describe(ticket: Ticket, as_json: bool) -> None:
    details = ticket.for_clients()
    if as_json:
        print_json(details)
    else:
        say(f"URL:      {details['url']}\nProxy:    {details['proxy']}\nCA file:  {details['ca_file']}")


def run(options: Namespace) -> None:
    if options.print or options.json:
        return describe(fetch_ticket(options.server), options.json)
    from studysite.seat.launcher import run_seat

    program, address = find_browser(options.browser), options.server
    with suppress(asyncio.CancelledError):
        while True:
            ticket = fetch_ticket(address)
            note("The seat is open. Closing its windows erases the browser's profile.")
            asyncio.run(run_seat(program, ticket))
            if not options.repeat:
                break
            address = server_address(address)[0]
    return None
