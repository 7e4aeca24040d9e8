import contextlib

import pytest

from bot.errors import RateLimitedError
from bot.limits import Allowance, Gate, Limits
from bot.requests import Origin, Platform


def origin(user, chat="group"):
    return Origin(Platform("test"), user, chat, direct=False)


def test_a_burst_is_allowed_and_tokens_come_back_evenly():
    now = 1000.1
    allowance = Allowance(3, clock=lambda: now)
    assert [allowance.spend("ada") for _ in range(4)] == [True, True, True, False]
    assert allowance.wait("ada") == pytest.approx(20)
    assert allowance.spend("ben")
    now += 21
    assert [allowance.spend("ada") for _ in range(2)] == [True, False]
    now += 3600
    assert sum(allowance.spend("ada") for _ in range(9)) == 3


def test_a_flooder_does_not_use_up_the_chats_allowance():
    gate = Gate(Limits(user_per_minute=1, chat_per_minute=2))
    for _ in range(50):
        with contextlib.suppress(RateLimitedError), gate.admit(origin("flooder")):
            pass
    with gate.admit(origin("ada")), pytest.raises(RateLimitedError) as raised, gate.admit(origin("ben")):
        pass
    assert raised.value.whole_chat
