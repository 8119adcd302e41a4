"""report.html as a reader sees it in Chromium. Links and Back are tried in Firefox as well."""

import re

import pytest
from browser import CHROMIUM, chromium
from documents import row, write
from firefox import FIREFOX, firefox
from shootouts import WALL, described_family, every_family, timed, write_run

from graybench.report import page, publish
from graybench.results.loader import load
from graybench.shootout.ranking.jobs import contests
from graybench.shootout.ranking.runs import runs_of

pytestmark = [
    pytest.mark.skipif(not (CHROMIUM and FIREFOX), reason="a browser is missing"),
    pytest.mark.xdist_group("browser"),  # so that there is one browser, and one set of reports
]

KINDS = ["full", "quick", "filtered", "compilers", "foreign"]
PHONE, DESKTOP = 390, 1280
LONG_LABEL = "buffer=1048576 threads=2 simd_target=AVX2"
UNFOLD = "for (const fold of $$('details')) fold.open = true;"
SHOWN = "$$('#every-row tbody tr').filter(row => row.offsetHeight)"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    rows = every_family() + timed("walk/xor/n:30", 8, factors=(0.8, 0.9, 1, 1.1, 1.2))
    rows += timed("search/pruning/n:4", 5) + timed("search/symmetry/n:4", 3)
    rows += timed("encode/lut/n:30", 76, control=1.5) + timed("walk/simd/n:3", 9)
    # A wide row chains `fmt` to the winners, though the best of them beats it clearly.
    rows += timed(f"write/mmap/file/block/n:24{WALL}", 2.7, (0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3))
    rows += timed(f"write/fmt/file/block/n:24{WALL}", 2.5)
    rows += timed(f"write/iostream_endl/synced/block/n:22/buf:1048576{WALL}", 1, label=LONG_LABEL)
    full = write_run(folder / "full.json", rows, gray_simd_target="AVX3", gray_clock_mhz="3600")
    coded = described_family("job", {"a": "if (a < b)\n  use(<b>a</b>);"})
    foreign = [row(f"BM_copy/{n}", n) for n in (8, 64, 512)] + [row("BM_sort"), row("BM_scan")]
    files = {
        "full": [full],
        "quick": [write_run(folder / "quick.json", gray_selection="quick")],
        "filtered": [write_run(folder / "some.json", timed("walk/ruler/n:30", 9))],
        "compilers": [
            full,
            write_run(folder / "c.json", every_family(0.5), gray_compiler="Clang 14"),
        ],
        "coded": [write_run(folder / "coded.json", timed("job/a/n:8", 1), **coded)],
        "foreign": [write(folder / "foreign.json", foreign)],
    }
    for kind, paths in files.items():
        runs = runs_of([load(path) for path in paths])
        jobs = contests(runs)
        (folder / f"{kind}.html").write_text(page.render(runs, jobs, publish.charts(runs, jobs)))
    return {kind: folder / f"{kind}.html" for kind in files}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def either_browser(request, tmp_path_factory):
    if request.param == "chromium":
        yield request.getfixturevalue("browser")
    else:
        with firefox(tmp_path_factory.mktemp("profile")) as opened:
            yield opened


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("kind", KINDS)
def test_every_figure_and_chart_can_be_read_without_scrolling_sideways(
    browser, reports, kind, width
):
    browser.open(reports[kind], width)
    assert browser.see(f"{UNFOLD} document.documentElement.scrollWidth") <= width
    edges = browser.see("$$('td.number').map(cell => cell.getBoundingClientRect().right)")
    assert edges
    assert max(edges) <= width
    # The least text of a chart is 12 px at its natural size.
    scales = browser.see("$$('img').map(image => image.width / image.naturalWidth)")
    assert all(12 * scale >= 10 for scale in scales)
    assert scales or kind == "filtered"


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("full", "Walk every state. Use simd. firm"),
        ("quick", "This is a quick run"),
        ("filtered", "Use ruler. It reaches 2.25 G states/s."),
        ("compilers", "Does the compiler matter? GCC 12.2.0 and Clang 14 have a winner in"),
        ("foreign", "Times"),
    ],
)
def test_the_first_screen_has_the_answer(browser, reports, kind, words, width):
    browser.open(reports[kind], width)
    above = "$$('p, h2').filter(each => each.offsetHeight && each.offsetTop < innerHeight)"
    assert words in " ".join(browser.see(f"{above}.map(each => each.innerText)"))


def test_the_list_of_rows_shows_all_of_its_columns(browser, reports):
    browser.open(reports["compilers"])
    assert browser.see("$$('.tall').map(card => card.scrollWidth - card.clientWidth)") == [0]


def test_terms_are_explained_where_they_first_appear(browser, reports):
    browser.open(reports["full"])
    text = browser.see("document.body.innerText")
    assert text.index("Gray code") < text.index("A ceiling is") < text.index("of the ceiling")
    assert "AVX-512" in text
    assert "AVX3" not in text
    assert "vmsplice_reuse" not in browser.see("$$('#winners')[0].innerText")
    first = browser.see("$$('article').map(each => each.innerText).find(t => /fused/.test(t))")
    assert re.search(r"^fused\s+text straight from ranks", first, re.MULTILINE)


def test_an_answer_and_its_table_tie_the_same_rows(browser, reports):
    browser.open(reports["full"])
    answer = browser.see("$$('#answer-write-file-block p')[0].innerText")
    first = "$$('#write-file-block tbody tr').filter(row => row.cells[0].innerText == '1=')"
    tied = browser.see(f"{UNFOLD} {first}.map(row => $$('.name', row)[0].innerText)")
    assert tied == ["write", "stdio", "mmap", "fmt"]
    assert answer.startswith("Use write, stdio, mmap or fmt, which tie.")
    assert "x as fast" not in answer


def test_a_rough_result_looks_different_and_rough_rows_can_be_listed(browser, reports):
    browser.open(reports["full"])
    look = "badge => [badge.innerText, getComputedStyle(badge).color]"
    firm, rough = browser.see(f"$$('#answer-walk h3 .badge, #answer-encode h3 .badge').map({look})")
    assert (firm[0], rough[0]) == ("firm", "rough")
    assert firm[1] != rough[1]
    banner = browser.see("$$('.caution')[0].innerText")
    assert "Turn states into text" in banner
    assert "Walk every state" not in banner
    assert filtered(browser, "rough") == ["walk/xor/n:30", "write/mmap/file/block/n:24"]


def test_code_stands_beside_the_answer_as_text(browser, reports):
    browser.open(reports["coded"])
    assert browser.see("$$('#answer-job pre')[0].innerText") == "if (a < b)\n  use(<b>a</b>);"


def test_the_compilers_are_compared_in_words_outside_any_fold(browser, reports):
    browser.open(reports["compilers"])
    text = browser.see("differences.innerText")
    assert re.search(r"0 ran faster with Clang 14 than with GCC 12.2.0, and \d+ ran slower", text)
    assert text.count("2.00x slower") == 11  # the winner that differs most, and ten in the table


IN_VIEW = (
    "each => { const box = each.getBoundingClientRect();"
    "return box.height > 0 && box.top >= $$('nav')[0].getBoundingClientRect().bottom"
    " && box.bottom <= innerHeight; }"
)


def in_view(browser, selector):
    """The text of what the selector finds, as far as it is on the screen."""
    browser.see("new Promise(done => setTimeout(() => requestAnimationFrame(done), 50))")
    return " ".join(browser.see(f"$$('{selector}').filter({IN_VIEW}).map(each => each.innerText)"))


def test_an_answer_leads_to_its_table_with_names_and_columns_explained(either_browser, reports):
    either_browser.open(reports["full"])
    for _ in range(2):  # The second time, the address does not change.
        either_browser.see("$$('details').forEach(fold => fold.open = false); scrollTo(0, 0)")
        either_browser.see("$$('a[href=\"#encode\"]')[0].click()")
        text = in_view(either_browser, "#encode .key, #encode tr")
        assert re.search(r"fused\s+text straight from ranks", text)
        assert "1= is a tie" in text
        assert "Share is the rate as a share of the ceiling" in text
        assert "0.189 cycles per state" in text


def test_an_address_opens_its_closed_fold(either_browser, reports):
    either_browser.open(reports["full"], fragment="#write-file-block")
    assert "stdio" in in_view(either_browser, "#write-file-block tr")
    either_browser.see("location.hash = '#search-4'")
    assert "pruning" in in_view(either_browser, "#search-4 tr")
    either_browser.see("history.back()")
    assert "stdio" in in_view(either_browser, "#write-file-block tr")


def test_back_returns_to_the_open_fold_and_the_filtered_rows(either_browser, reports):
    either_browser.open(reports["compilers"], fragment="#encode")
    assert filtered(either_browser, "clang newcomer n:30") == ["walk/newcomer/n:30"]
    either_browser.leave_and_return(reports["foreign"])
    assert "per_char" in in_view(either_browser, "#encode tr")
    state = f"[$$('#search')[0].value, {SHOWN}.length]"
    assert either_browser.see(state) == ["clang newcomer n:30", 1]


def test_times_sort_shortest_first(browser, reports):
    browser.open(reports["full"])
    click = "$$('#search-4 button').find(each => each.innerText == 'Time').click();"
    names = browser.see(f"{UNFOLD} {click} $$('#search-4 .name').map(each => each.innerText)")
    assert names == ["pruning", "symmetry", "plain"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_winners_bars_stand_out_most(browser, reports, theme):
    browser.open(reports["full"], theme=theme)

    def brightness(selector):
        colours = browser.see(f"$$('{selector}').map(e => getComputedStyle(e).backgroundColor)")
        return {sum(map(int, re.findall(r"\d+", colour))) / 3 for colour in colours}

    (card,) = brightness("#rankings .card")
    winners = [abs(each - card) for each in brightness(".wins .bar")]
    losers = [abs(each - card) for each in brightness("tr:not(.wins) .bar")]
    assert min(winners) > 1.5 * max(losers)
    assert min(losers) > 40


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_two_compilers_share_a_scale_and_show_their_ratio(browser, reports, width):
    browser.open(reports["compilers"], width)
    best = "$$('#walk tbody tr:first-child')"
    gcc, clang = browser.see(f"{UNFOLD} {best}.map(row => $$('.bar', row)[0].offsetWidth)")
    assert gcc == pytest.approx(2 * clang, abs=2)
    assert "2.00x slower than with GCC 12.2.0" in browser.see(f"{best}[1].innerText")


def sorted_by(browser, title):
    return browser.see(
        f"const button = $$('#every-row button').find(each => each.innerText == '{title}');"
        f"button.click(); {SHOWN}.map(row => row.cells[button.parentNode.cellIndex].innerText)"
    )


def test_what_a_column_shows_explains_its_order(browser, reports):
    browser.open(reports["full"])
    widths = [float(text.partition("%")[0]) for text in sorted_by(browser, "Interval width")]
    assert widths == sorted(widths)
    assert sorted_by(browser, "Interval width")[0].startswith("65.9%")

    rates = sorted_by(browser, "Rate")
    states = [text for text in rates if text.endswith("G states/s")]
    at = rates.index(states[0])
    assert rates[at : at + len(states)] == sorted(states, key=lambda text: float(text.split()[0]))
    assert rates[-1] == sorted_by(browser, "Rate")[-1] == ""


def filtered(browser, words):
    typed = f"const box = $$('#search')[0]; box.value = '{words}';"
    typed += "box.dispatchEvent(new Event('input'));"
    return browser.see(f"{typed} {SHOWN}.map(row => row.cells[0].innerText)")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_filter_finds_runs_and_sizes_and_says_when_nothing_matches(browser, reports, width):
    browser.open(reports["compilers"], width)
    assert filtered(browser, "no such") == []
    assert browser.see("found.innerText") == "No row matches \u201cno such\u201d."
    assert filtered(browser, "NEWCOMER n:30") == ["walk/newcomer/n:30"] * 2
    assert filtered(browser, "walk/simd n=30") == ["walk/simd/n:30"] * 2
    assert filtered(browser, "simd, n = 3") == ["walk/simd/n:3"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_page_follows_the_theme_and_its_navigation_stays(browser, reports, theme):
    browser.open(reports["full"], PHONE, theme)
    look = "getComputedStyle(document.body)"
    colours = browser.see(f"[{look}.backgroundColor, {look}.color]")
    paper, ink = (int(re.search(r"\d+", colour)[0]) for colour in colours)
    assert (paper - ink) * (1 if theme == "light" else -1) > 150
    assert browser.see("scrollTo(0, 1500); $$('nav')[0].getBoundingClientRect().top") == 0
