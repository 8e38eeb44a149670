import asyncio

from crawler.turnstile import MAX_IN_A_TURN, Turnstile


def admitted_by_turn(callers, cancelled=()):
    """The callers that entered in each turn in which any did. None of them ever ends."""
    entered = []
    turns = []

    async def call(turnstile, number):
        await turnstile.enter()
        entered.append(number)
        await asyncio.Event().wait()

    async def main():
        turnstile = Turnstile()
        tasks = [asyncio.create_task(call(turnstile, number)) for number in range(callers)]
        for _ in range(callers):
            await asyncio.sleep(0)
            for number in cancelled:
                tasks[number].cancel()
            if entered:
                turns.append(entered.copy())
                entered.clear()

    asyncio.run(main())
    return turns


def test_a_few_callers_enter_at_once():
    assert admitted_by_turn(MAX_IN_A_TURN) == [list(range(MAX_IN_A_TURN))]


def test_a_burst_enters_in_groups_and_in_order_though_nobody_leaves():
    turns = admitted_by_turn(5 * MAX_IN_A_TURN)
    assert [len(turn) for turn in turns] == [MAX_IN_A_TURN] * 5
    assert [number for turn in turns for number in turn] == list(range(5 * MAX_IN_A_TURN))


def test_callers_who_give_up_hold_nobody_back():
    turns = admitted_by_turn(3 * MAX_IN_A_TURN, cancelled=range(MAX_IN_A_TURN, 2 * MAX_IN_A_TURN))
    assert turns[1:] == [list(range(2 * MAX_IN_A_TURN, 3 * MAX_IN_A_TURN))]
