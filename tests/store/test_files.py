"""Decoding a user's text file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsc.store.files import decode, json_bytes


@given(st.text() | st.sampled_from(["Ã©", "→★½", "ÀÉÎÕÜàéîõü", "coding: cp1252 é"]), st.integers(1, 50))
def test_utf_8_is_never_taken_for_another_encoding(name, times):
    headers = ("kind,seed,delay", "seconds,signal", "seed,time,signal", "trial,delay,green", "scenario,controller")
    tables = [(f"{header}\n" + f"1,{name}\n" * times).encode() for header in headers]
    for content in (*tables, json_bytes({"format": 2, name: [name] * times})):
        assert decode(content) == content.decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_text_with_one_accent_is_decoded(encoding):
    for text in ('out = "café"', "# Straße\nend = 100", "kind;seed;delay;Köln", "#" * 40 + "\n# 5 €\nend = 1"):
        for ending in ("", "\n"):  # only an even number of bytes can pass for UTF-16
            assert decode((text + ending).encode(encoding)) == text + ending


def test_symbols_at_the_start_do_not_count_against_utf_8():
    for start in ("88 ℃, 9 µm", "🚦", "→★☃½"):
        assert decode(f"# {start}\nout = 'Köln'".encode()) == f"# {start}\nout = 'Köln'"


def test_a_comment_in_another_encoding_leaves_the_rest_readable():
    assert decode("end = 100 # 交差点、東京\n".encode("shift_jis")).startswith("end = 100 # ")


@pytest.mark.parametrize("text", ['out = "结果"', 'scenario = "济南"\n', "路口,时间,北进口左转\n" + "1,0700,5\n" * 30])
def test_a_few_chinese_characters_in_gbk_are_decoded(text):
    assert decode(text.encode("gbk")) == text


@pytest.mark.parametrize("text", ['out = "Größe"', 'out = "estação"', "Main St @ Peña Blvd"])
def test_western_accents_are_not_taken_for_chinese(text):
    assert decode(text.encode("cp1252")) == text
