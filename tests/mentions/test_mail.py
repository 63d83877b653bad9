"""Headers, addresses and salutations, on messages as mail programs write them."""

from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.mentions import find_mentions
from namesakes.mentions.mail import Mail
from namesakes.mentions.mail.addresses import is_personal, spelled_name
from namesakes.records import DOCUMENTS
from namesakes.text.detect import detect_language
from namesakes.text.dewrap import DewrappedText

HEADER = "From: Ilse Varga <ilse.varga@vega.example>\nTo: {}\nSubject: The lease\n\n"
TO_OMAR = HEADER.format("Omar Haddad <ohaddad@vega.example>")


def read(text, spans=None):
    """The mentions, each with its chain's names and addresses."""
    documents = pa.Table.from_pylist([{"doc": "d", "text": text, "spans": spans}], DOCUMENTS)
    mentions, chains = find_mentions(documents)
    by_id = {chain["chain"]: chain for chain in chains.to_pylist()}
    rows = sorted(mentions.to_pylist(), key=lambda row: row["start"])
    assert all(text[row["start"] : row["end"]] == row["text"] for row in rows)
    return [
        row | {key: by_id[row["chain"]][key] for key in ("name", "names", "addresses")}
        for row in rows
    ]


@pytest.mark.parametrize(
    ("field", "people"),
    [
        ("Benk, Jo", ["Benk, Jo"]),
        ("Benk, Jo; Haddad, Omar K.", ["Benk, Jo", "Haddad, Omar K."]),
        ("Benk, Jo, Haddad, Omar", ["Benk, Jo", "Haddad, Omar"]),
        ("Jo Benk, Omar Haddad", ["Jo Benk", "Omar Haddad"]),
        ("Jo Benk, Omar Haddad,\n Anna Lind", ["Jo Benk", "Omar Haddad", "Anna Lind"]),
        ('"Benk, Jo" <jb@a.example>, Omar Haddad <oh@a.example>', ["Benk, Jo", "Omar Haddad"]),
        ("Benk, Jo <jb@a.example>, Lind, Anna <al@a.example>", ["Benk, Jo", "Lind, Anna"]),
        ("van der Meer, Anna; O'Neill, Sean (Legal)", ["van der Meer, Anna", "O'Neill, Sean"]),
        ("John Benk, Jr., Omar Haddad", ["John Benk, Jr.", "Omar Haddad"]),
        ("Jo Benk/OSL/Vega@VEGA, Omar \nHaddad/Vega Freight@Vega", ["Jo Benk", "Omar Haddad"]),
        ("'Jo Benk'; 'omar.haddad@a.example'", ["Jo Benk", "omar.haddad@a.example"]),
        ("jb@a.example (Jo Benk)", ["Jo Benk"]),
        ("Jo Benk <jb@a.example<mailto:jb@a.example>>", ["Jo Benk"]),
        ("Anna Lind, Peter Benk;", ["Anna Lind", "Peter Benk"]),
        ("Vasant Haddad, Eric Scott", ["Vasant Haddad", "Eric Scott"]),
        ("García Ruiz, Ana María; Scott, Susan", ["García Ruiz, Ana María", "Scott, Susan"]),
        (
            "Anna Lind\n    Peter Benk\n    Haddad, Omar",
            ["Anna Lind", "Peter Benk", "Haddad, Omar"],
        ),
        ("Anna Lind / Peter Benk", ["Anna Lind", "Peter Benk"]),
        ("Dr. Anna Lind <al@a.example>", ["Anna Lind"]),
        ("Anna Lind, Director", ["Anna Lind"]),
        ("staff@a.example, undisclosed-recipients:;", []),
        ("王小明 <wxm@a.example>; 李娜 <lina@a.example>", ["王小明", "李娜"]),
    ],
)
def test_the_people_of_a_list(field, people):
    rows = [row for row in read(HEADER.format(field) + "See below.") if row["role"] == "to"]
    rows = [row for row in rows if row["kind"] == "person"]
    assert [" ".join(row["text"].split()) for row in rows] == people
    assert len({row["chain"] for row in rows}) == len(people)


QUOTED = {
    "outlook": " -----Original Message-----\nFrom: \tBenk, Johanna\nSent:\tMonday, May 6, 2024"
    " 9:00 AM\nTo:\tVarga, Ilse\nSubject:\tLease\n\n{}",
    "mailto": "________________\n*From:* Johanna Benk [mailto:jb@a.example]\n*Sent:* 6 May 2024"
    "\n*To:* Ilse Varga\n*Subject:* Lease\n\n{}",
    "notes": "------ Forwarded by Ilse Varga/OSL/Vega on 05/06/2024 09:10 \nAM ------\n\n\n"
    "Johanna Benk@VEGA\n05/06/2024 09:00 AM\nTo: Ilse Varga/OSL/Vega@Vega\ncc:  \nSubject: Lease"
    "\n\n{}",
    "notes from outside": '"Benk, Johanna" <jb@a.example> on 05/06/2024 09:00:12 AM\n'
    "Please respond to jb@a.example\nTo: ilse.varga@vega.example\ncc:  \n\nSubject: Lease\n\n{}",
    "gmail": "On Mon, May 6, 2024 at 9:00 AM Johanna Benk <\njb@a.example> wrote:\n\n{quoted}",
    "apple": "> On 6 May 2024, at 09:00, Johanna Benk <jb@a.example> wrote:\n>\n{quoted}",
    "table": "From:\n\nJohanna Benk\n\nSent:\n\n6 May 2024\n\nTo:\n\nIlse Varga\n\n"
    "Subject: Lease\n\n{}",
    "run on": "--Original Message---- From: Benk, Johanna Sent: May 6 To: Varga, Ilse "
    "Subject: Lease\n{}",
    "usenet": "Johanna Benk wrote:\n{quoted}",
    "german": "Am 06.05.2024 um 09:00 schrieb Johanna Benk <jb@a.example>:\n{quoted}",
    "french": "De : Johanna Benk <jb@a.example>\nEnvoyé : lundi 6 mai 2024\nÀ : Ilse Varga\n"
    "Objet : Bail\n\n{}",
    "forwarded": "Begin forwarded message:\n\n> From: Johanna Benk <jb@a.example>\n> Subject: Lease"
    "\n> Date: 6 May 2024\n> To: Ilse Varga <ilse.varga@vega.example>\n>\n{quoted}",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("style", QUOTED)
def test_each_message_of_a_thread_has_its_own_sender_and_reader(style, line_end):
    body = "Ilse,\n\nThe lease is signed.\n\nJohanna"
    below = QUOTED[style].format(body, quoted="> " + body.replace("\n", "\n> "))
    text = f"{TO_OMAR}Hi Omar,\n\nSee below.\n\nIlse\n\n{below}\n"
    rows = read(text.replace("\n", line_end))
    senders = [(row["name"], row["quoted"]) for row in rows if row["role"] == "from"]
    assert senders == [("Ilse Varga", 0), ("Johanna Benk", 1)]
    short = [(row["name"], row["quoted"]) for row in rows if row["text"].isalpha()]
    assert short == [("Omar Haddad", 0), ("Ilse Varga", 0), ("Ilse Varga", 1), ("Johanna Benk", 1)]


@pytest.mark.parametrize(
    "quoted",
    [
        "-----邮件原件-----\n发件人: 李建国 [mailto:ljg@a.example]\n发送时间: 2024年5月6日 9:00\n"
        "收件人: 王小明\n主　题: 合同\n\n",
        "在 2024年5月6日 09:00，李建国 <ljg@a.example> 写道：\n",
        "李建国 <ljg@a.example> 于2024年5月6日周一 09:00写道：\n",
    ],
)
def test_a_chinese_thread(quoted):
    own = "发件人：王小明 <wxm@a.example>\n收件人：李建国 <ljg@a.example>\n主题：合同\n\n"
    rows = read(f"{own}李总，您好：\n\n合同已经寄出。\n\n小明\n\n{quoted}请把合同寄给我。\n")
    senders = [(row["text"], row["address"]) for row in rows if row["role"] == "from"]
    assert senders == [("王小明", "wxm@a.example"), ("李建国", "ljg@a.example")]
    in_body = [row["name"] for row in rows if not (row["role"] or row["quoted"])]
    assert in_body == ["李建国", "王小明"]


def test_a_first_name_is_that_of_its_own_message():
    rows = read(
        "From: Anna Lind <al@a.example>\nTo: Anna Roos <ar@b.example>\nSubject: Keys\n\n"
        "On Mon, 6 May 2024 at 09:00, Anna Roos <ar@b.example> wrote:\n"
        "> Anna,\n>\n> Who has the keys?\n\nI have them.\n\n> Let me know.\n>\n> Anna\n\n"
        "Best,\nAnna\n"
    )
    assert [row["name"] for row in rows if row["text"] == "Anna"] == [
        "Anna Lind",
        "Anna Roos",
        "Anna Lind",
    ]


@pytest.mark.parametrize(
    "ending", ["\n\nBill", "\n\n- bill", "\n\nWT", "\n\nThanks, Will", "  Thanks.  Bill", "\n\n-W"]
)
def test_a_sign_off_may_be_a_nickname_or_initials(ending):
    last = read(f"From: William Tarn <wt@a.example>\nTo: x@a.example\n\nIt is done.{ending}")[-1]
    assert ending.endswith(last["text"]) and last["name"] == "William Tarn"


@pytest.mark.parametrize(
    ("sender", "name"),
    [("J. Martin Tarn", "Martin"), ("w.tarn@a.example", "Walter"), ("王小明", "Xiaoming")],
)
def test_a_sign_off_may_be_a_name_that_the_header_only_hints_at(sender, name):
    first, _, last = read(f"From: {sender}\nTo: Omar Haddad\n\nIt is done.\n\n{name}")
    assert (last["text"], last["chain"]) == (name, first["chain"])


def test_a_name_that_does_not_fit_is_left_alone():
    rows = read(TO_OMAR + "Dear Pieter,\n\nShe asked me to send this.\n\nMarta")
    assert [(row["name"], row["addresses"]) for row in rows[2:]] == [("Pieter", []), ("Marta", [])]


def test_a_greeting_that_fits_two_readers_is_not_bound():
    text = HEADER.format("Anna Lind <al@a.example>, Anna Roos <ar@a.example>") + "Anna,\n\nNo."
    mail = Mail.of(DewrappedText(text))
    mail.annotate(names := mail.names([], given=False))
    assert [text[name.start : name.end] for name in names][1:] == ["Anna Lind", "Anna Roos"]


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("pieter.brandsma@a.example", "Pieter Brandsma"),
        ("anna_k_lind2@a.example", "Anna K. Lind"),
        ("anne-marie.dubois@a.example", "Anne-Marie Dubois"),
        ("johnson.peter@a.example", "Peter Johnson"),
        ("p.brandsma+lease@a.example", "P. Brandsma"),
        ("pbrandsma@a.example", ""),
        ("anne-marie@a.example", ""),
        ("8812345@a.example", ""),
    ],
)
def test_a_bare_address_is_a_person_with_the_name_that_it_spells(address, name):
    assert spelled_name(address) == name
    (row,) = read(f"please write to {address.upper()} about it.")
    assert (row["text"].lower(), row["kind"], row["addresses"]) == (address, "person", [address])
    assert row["name"] == (name or address)


@pytest.mark.parametrize(
    "mailbox", ["staff@", "info@", "no-reply@", "sales.emea@", "all_oslo@", "birds@lists.", "hr@"]
)
def test_a_list_or_an_office_is_no_person(mailbox):
    address = f"{mailbox}a.example"
    assert not is_personal(address)
    rows = read(f"From: Anna Lind <{address}>\nTo: {address}\n\nwrite to {address} today.")
    assert [(row["text"], row["addresses"]) for row in rows] == [("Anna Lind", [])]


@pytest.mark.parametrize(
    "field",
    [
        "Anna Lind via Birders <birders@a.example>",
        "Anna Lind <pieter.brandsma@a.example>",
        "Anna Lind <pieter.lind@a.example>",
        "Anna Lind <lindhome@a.example>, Pieter Lind <lindhome@a.example>",
    ],
)
def test_an_address_that_is_not_ones_own_identifies_nobody(field):
    rows = [row for row in read(HEADER.format(field) + "No.") if row["role"] == "to"]
    assert rows[0]["text"] == "Anna Lind" and not any(row["addresses"] for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "Contact Anna Lind <al7@Vega.example> about the keys.",
        "Contact Anna Lind (alind@vega.example) about the keys.",
        "Anna Lind - alind@vega.example",
        "Anna Lind\nhead of the archive\n+47 555 0100\nlind@vega.example",
    ],
)
def test_an_address_goes_to_the_name_beside_it_and_stays_out_of_its_span(text):
    (row,) = read(text)
    assert row["text"] == "Anna Lind" and row["address"].endswith("@vega.example")


def test_an_address_near_another_persons_name_is_its_own_mention():
    rows = read("Anna Lind asked us to write to pbrandsma@vega.example.")
    assert [row["addresses"] for row in rows] == [[], ["pbrandsma@vega.example"]]


def test_only_given_spans_are_reported_and_they_still_get_their_sender():
    text = "From: ilse.varga@vega.example\nTo: Omar Haddad\n\nIt is signed.\n\nIlse"
    (row,) = read(text, [(len(text) - 4, len(text))])
    assert (row["text"], row["addresses"]) == ("Ilse", ["ilse.varga@vega.example"])


def test_a_first_name_does_not_name_the_chain_of_a_bare_address():
    *_, reader, greeted = read(HEADER.format("pieterb@a.example") + "Pieter,\n\nit is signed.")
    assert (greeted["text"], greeted["chain"]) == ("Pieter", reader["chain"])
    assert greeted["names"] == ["pieterb@a.example"]


def test_quoted_printable_that_was_left_undecoded_breaks_no_name():
    text = "From:=09Varga, Ilse=20\nTo:=09Omar Had=\ndad; anna.li=\nnd@a.example=20\nSubject:=09Hi"
    rows = read(f"{text}\n\nWe met the surveyor Marta Kowal=\nczyk there.")
    names = ["Ilse Varga", "Omar Haddad", "Anna Lind", "Marta Kowalczyk"]
    assert [row["name"] for row in rows] == names


def test_one_field_at_the_top_is_a_header_and_may_be_wrapped():
    rows = read("To: Omar Haddad, Anna K\nLind/OSL/Vega\nthe lease is signed.")
    assert [(row["name"], row["role"]) for row in rows] == [
        ("Omar Haddad", "to"),
        ("Anna K Lind", "to"),
    ]


def test_a_wife_is_not_the_recipient():
    rows = read(HEADER.format("Peter Lind") + "Dear Mr. and Mrs. Lind,\n\nit is signed.")
    assert (rows[-1]["text"], rows[-1]["name"]) == ("Lind", "Lind")


def test_an_initial_fits_only_where_a_message_is_signed():
    body = "These came:\n\nJane\nJulia\n\nOK.\n\nJohn"
    rows = read(f"From: jtarn@a.example\nTo: Omar Haddad\n\n{body}")
    assert [row["text"] for row in rows if row["addresses"]] == ["jtarn@a.example", "John"]
    rows = read("From: Olga Kern\nTo: Omar Haddad\n\nit is signed.\n\nOK")
    assert [row["text"] for row in rows if row["name"] == "Olga Kern"] == ["Olga Kern"]


def test_a_header_keeps_its_other_names():
    header = "From: Anna Lind (Vega Freight Ltd)\nTo: Omar Haddad\n"
    rows = read(f"{header}Attachments: letter from Marta Kowalczyk\n\nit is signed.")
    assert [row["text"] for row in rows if not row["role"]] == [
        "Vega Freight Ltd",
        "Marta Kowalczyk",
    ]


def test_addresses_do_not_decide_the_language():
    header = "From: 王小明 <wang.xiaoming@example.com.cn>\nTo: 李娜 <li.na@example.com.cn>\n\n"
    assert detect_language(f"{header}合同已经寄出。") == "zh"


def test_a_memo_under_a_letterhead_has_a_sender():
    text = (
        "VEGA FREIGHT\nMEMORANDUM\n\nTO: Omar Haddad\n\nFROM: Ilse Varga\n\nRE: Lease\n\nSign it."
    )
    assert [(row["role"], row["quoted"]) for row in read(text)[-2:]] == [("to", 0), ("from", 0)]


@pytest.mark.parametrize(
    "text",
    [
        "On 3 May 1860 Ilse Varga wrote:\n\nThe seeds have come.",
        "The seeds have come.\n\nTo: Ilse Varga, with love.",
        "The journey is booked.\n\nFrom: here\nTo: there\nDate: 6 May\n\nIlse Varga will go.",
        "A: I saw Ilse Varga at 5.\nB: Did you?",
        "Date: 6 May\nSubject: Interview\nQ: Who came?\nA: Ilse Varga, at noon.",
        "> Ilse Varga said so.\n\nFrom here on, it is a review.",
    ],
)
def test_prose_has_no_headers(text):
    assert {(row["role"], row["quoted"], row["passage"]) for row in read(text)} == {(None, 0, None)}


def test_a_text_with_no_sign_of_mail_is_not_parsed():
    assert Mail.of(DewrappedText("Ilse Varga said:\nthe lease runs from May to June.")) is None


PIECES = [
    *QUOTED.values(),
    TO_OMAR,
    "To: ",
    "From:",
    "cc: ",
    "\n",
    "\n\n",
    "> ",
    '"',
    "<",
    ", ",
    ";",
]
PIECES += ["Ilse", "a.b@c.example", "=20\n", "=\n", "(", "\r", "李总：", " wrote:\n", "Dr. ", "-"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join))
def test_any_jumble_of_mail_gives_spans_that_do_not_overlap(text):
    spans = [(row["start"], row["end"]) for row in read(text + " end")]
    assert all(start < end for start, end in spans)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
