"""Reading what the shared server has logged."""


def of_last_participant(table):
    return table[table.participant == table.participant.max()]


def views(world, tab, *columns):
    """The last participant's log, once the open page's report is in it."""
    tab.page.wait_for_timeout(300)
    tab.until("(sessionStorage['navlab.queue'] ?? '[]') === '[]'")
    own = of_last_participant(world.navlab.export("study").views)
    return list(own[list(columns)].itertuples(index=False, name=None))
