"""Whose work it is, in Chromium: two students, two tabs, a reload and a full store."""

import pytest
from playwright.sync_api import expect

from mark1.console.homework import file as homework_file
from tests.console.conftest import running_console
from tests.console.panel import Panel

FILL_THE_STORE = """() => {
    for (let size = 2 ** 22, count = 0; size >= 1; )
        try { localStorage.setItem(`other ${count++}`, "x".repeat(size)); } catch { size /= 2; }
}"""
AS_0_2_0_LEFT_IT = """(address) => {
    const { pathname } = new URL(address);
    localStorage[`mark1 homework ${pathname}`] = JSON.stringify({ student: "Ann", answers: "Last week" });
    const text = "title: Old\\ncards: {letters: AB}\\nsteps: [test]\\n";
    localStorage["mark1 work 1 0.5"] = JSON.stringify({ name: "old", text, time: 1 });
}"""


def give_name(panel, name):
    panel.page.get_by_label("Your name").fill(name)
    panel.press("Enter")


def hand_in(panel, folder):
    panel.click("Homework")
    with panel.page.expect_download() as download:
        panel.click("Download the file")
    download.value.save_as(path := folder / download.value.suggested_filename)
    panel.press("Escape")
    return path


def rewritten(homework, text):
    """The file after its first answer has been changed at another computer, whose clock is slow."""
    homework.answers[0].text = text
    return homework_file.written(homework).encode()


def earlier_work(panel):
    panel.click("Scenario")
    listed = panel.page.locator("#earlier small").all_inner_texts()
    panel.press("Escape")
    return sorted(listed)


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce") as opened:
        opened.set_default_timeout(60_000)
        yield opened


def test_answers_belong_to_one_student_and_outlast_two_tabs_and_a_full_store(context, tmp_path):
    def box(panel, question):
        return panel.page.locator(f"[data-question='{question}']")

    with running_console("--guide=lab", "--port=0", "--keep", tmp_path / "kept") as console:
        one, two = Panel(context, console.address), Panel(context, console.address)
        for panel in (one, two):
            panel.click("Next")
        one.click("Open the small machine")
        box(two, "1b").fill("In the second tab")
        one.click("Homework")
        assert one.violations() == []
        give_name(one, "Ann")
        one.press("Escape")
        box(one, "1a").fill("First")
        expect(one.page.locator(".beside").first).to_contain_text("by Ann is kept with the machine tiny")
        early = hand_in(one, tmp_path).read_bytes()

        one.page.evaluate(FILL_THE_STORE)
        box(one, "1a").fill(longer := "First, and then much more. " * 99)
        two.page.reload()
        expect(box(two, "1a")).to_have_value(longer)
        expect(two.text("notice")).to_contain_text("the work of Ann, and some is not downloaded")
        two.drop("Ann.txt", early)
        expect(two.text("notice")).to_contain_text("a later version of 1")

        one.drop("bo.yaml", b"# Student: Bo\n# > No idea\ncards: {letters: TL}\nsteps: [test]\n")
        expect(two.text("whose-name")).to_have_text("Bo")
        expect(box(two, "1a")).to_have_value("")
        bo = homework_file.read(hand_in(two, tmp_path).read_bytes())
        assert (bo.student, [answer.text for answer in bo.answers if answer.text]) == ("Bo", ["No idea"])

        one.click("Homework")
        assert one.violations() == []
        one.click("Wipe my work")
        one.click("Wipe it for good?")
        assert "No idea" not in one.page.evaluate("Object.values(localStorage).join()")
        expect(one.page.get_by_role("heading", name="A two-hour lab")).to_be_visible()
        give_name(one, " ANN ")
        one.press("Escape")
        ann = homework_file.read(hand_in(one, tmp_path).read_bytes())
        assert [(answer.text, answer.task) for answer in ann.answers[:2]] == [
            (longer, "tiny"),
            ("In the second tab", "tiny"),
        ]

        one.drop("Ann.yaml", rewritten(homework_file.read(early), "At home"))
        expect(box(one, "1a")).to_have_value(f"At home\n\n[Also written:]\n{longer}")
        one.drop("Ann.yaml", rewritten(homework_file.read(hand_in(one, tmp_path).read_bytes()), "The last word"))
        expect(box(one, "1a")).to_have_value("The last word")
        assert one.problems == two.problems == []


def test_machines_belong_to_one_student_and_two_tabs_keep_one_each(context, page_file, tmp_path):
    def break_it(panel, how, kind="jolt"):
        panel.click("Break")
        panel.click(how)
        panel.page.wait_for_function("kind => JSON.stringify(localStorage).includes(kind)", arg=kind)

    with context.new_page() as earlier_visit:
        (blank := tmp_path / "blank.html").touch()
        earlier_visit.goto(blank.as_uri())
        earlier_visit.evaluate(AS_0_2_0_LEFT_IT, page_file.as_uri())
    old = "Kept by an earlier version"
    one = Panel(context, page_file.as_uri())
    break_it(one, "Jolt every")
    one.click("Undo")
    one.page.wait_for_function("() => !JSON.stringify(localStorage).includes('jolt')")
    break_it(one, "Jolt every")
    (second_download := tmp_path / "mark1 (1).html").write_bytes(page_file.read_bytes())
    two = Panel(context, second_download.as_uri())
    two.click("Open it")
    break_it(two, "Dim the lamp", "dim-lamp")
    break_it(one, "Stick 10%", "stuck-motor")
    old_entry, *kept = earlier_work(one)[::-1]
    assert (old_entry, sorted("stuck" in about for about in kept)) == (old, [False, True])

    broken = two["weights"]
    path = hand_in(two, tmp_path)
    assert homework_file.read(path.read_bytes()).answers[-1].text == "Last week"
    two.click("Edit")
    two.text("editor-text").fill("# Ann's draft")
    two.press("Escape")
    two.click("Homework")
    two.click("Someone else")
    expect(two.text("editor-text")).to_have_value("")
    two.press("Escape")
    break_it(two, "Pull", "dead-unit")  # Ann is back, and works before she gives her name
    two.click("Homework")
    give_name(two, "Ann")
    expect(two.page.get_by_label("Your answers")).to_have_value("Last week")
    two.click("Someone else")
    give_name(two, "Bo")
    expect(two.page.get_by_label("Your answers")).to_have_value("")
    expect(one.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert earlier_work(one) == [old]
    one.drop(path.name, path.read_bytes())
    expect(one.text("notice")).to_contain_text("This is now the work of Ann")
    one.answered()
    assert (one["weights"], len(earlier_work(one))) == (broken, 4)

    one.click("Scenario")
    one.page.get_by_role("button", name="Delete").first.dblclick()
    expect(one.page.locator("#earlier small")).to_have_count(4)
    one.click("Delete for good?")
    expect(one.page.locator("#earlier small")).to_have_count(3)
    one.click(old)
    expect(one.text("title")).to_have_text("Old")
    assert one.problems == two.problems == []
