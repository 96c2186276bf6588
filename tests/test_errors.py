import pytest

from searoom.errors import InputError, index_of, naming


@pytest.mark.parametrize("piece", ["ab", "a ", 'a"\n'])
def test_a_huge_name_is_cut_and_its_place_and_advice_are_kept(piece):
    with pytest.raises(InputError) as raised, naming("level.toml"):
        index_of(piece * 50_000, ["tank"], "kind")
    message = str(raised.value)
    assert message.startswith('level.toml: kind: "a')
    assert message.endswith('" is unknown. Choose from: tank.')
    assert len(message) < 1000
