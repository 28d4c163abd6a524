"""Tables on the console."""

from tsc.console import Console


def test_a_table_is_plain_and_whole_in_a_narrow_terminal(capsys, monkeypatch):
    for name, value in {"COLUMNS": "10", "FORCE_COLOR": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    long = "a long name " * 20 + "end"
    Console().table(["  [b]name", "delay s"], [["[/red] :smile:", 1.5], ["東京", ""], [long, 12]])
    assert capsys.readouterr().out.splitlines() == [
        "  [b]name".ljust(len(long)) + "  delay s",
        "-" * len(long) + "  -------",
        "[/red] :smile:".ljust(len(long)) + "      1.5",
        "東京",
        long + "       12",
    ]
