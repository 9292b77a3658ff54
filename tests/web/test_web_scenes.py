"""A GM and two players play in real Chromium."""

import json

from playwright.sync_api import expect


def press(where, name):
    where.get_by_role("button", name=name, exact=True).first.click()


def say(page, words):
    page.get_by_label("What do you try?").fill(words)
    press(page, "Say it")


def newest(page):
    return page.locator("#feed > article").first


def allow_own_dice(gm):
    press(gm, "Seats")
    gm.get_by_label("Players may enter dice").check()
    press(gm, "Done")


def test_a_whirlwind_scene(harbour, serve, sit):
    table = serve(harbour)
    gm, wren = sit(table.gm, phone=False), sit(table.players["Wren"])
    odo = sit(table.players["Odo"], motion="no-preference")
    allow_own_dice(gm)

    say(wren, "I get to the crow's nest")
    gm.get_by_label("Say to Wren").fill("How?")
    press(gm, "Ask")
    expect(wren.locator(".remark")).to_contain_text("How?")
    wren.get_by_label("Your answer").fill("I haul myself up the rigging")
    press(wren, "Answer")
    expect(gm.locator(".remark").last).to_contain_text("I haul myself up the rigging")
    expect(wren.get_by_label("Your answer")).to_be_hidden()

    gm.get_by_label("Skill or ability").select_option("fitness")
    gm.get_by_label("DC", exact=True).fill("11")
    expect(gm.locator(".chance")).to_contain_text("16.7%")
    press(gm, "Call for the roll")
    expect(wren.locator(".chance")).to_contain_text("16.7%")

    wren.get_by_text("Argue for a background").click()
    wren.get_by_label("Why it counts").fill("Ten years aloft")
    press(wren, "Argue")
    expect(gm.locator(".plea")).to_contain_text("Ten years aloft")
    press(gm, "Accept")
    expect(wren.locator(".chance")).to_contain_text("41.7%")

    expect(odo.get_by_role("button", name="Roll")).to_have_count(0)
    odo.get_by_text("Offer help").click()
    odo.get_by_label("How you help").fill("I steady the line")
    press(odo, "Offer")
    press(gm.locator(".plea", has_text="steady"), "Accept")
    expect(wren.locator(".chance")).to_contain_text("68.1%")

    wren.get_by_label("Your own dice").fill("1 7 2")
    press(wren, "Enter")
    expect(wren.get_by_role("alert")).to_contain_text("A d6 can't show 7")
    wren.get_by_label("Your own dice").fill("1 5 2")
    press(wren, "Enter")
    for page in (gm, wren, odo):
        expect(newest(page).locator(".outcome")).to_contain_text("Failure")
        expect(newest(page).locator(".total")).to_have_text("Total 10")
    expect(odo.locator(".offer")).to_have_count(0)
    expect(wren.locator(".offer")).to_contain_text("66.7%")

    wren.get_by_label("Your own die for").fill("6")
    press(wren, "Enter")
    for page in (gm, wren, odo):
        expect(newest(page).locator(".outcome")).to_contain_text("Success")
    expect(wren.locator("#heading")).to_contain_text("Adventure Point ×2")
    (check,) = harbour.table.log().entries
    assert (check.total, check.dc, check.mode, check.entered) == (14, 11, "advantage", True)
    expect(newest(odo).locator(".narration")).to_have_text(check.narration)


def test_a_d20_scene(keep, serve, sit):
    table = serve(keep)
    gm, kael, ilsa = sit(table.gm, phone=False), sit(table.players["Kael"]), sit(table.players["Ilsa"])

    say(ilsa, "I sneak past the guard")
    expect(gm.locator(".subject")).to_contain_text("Stealth")
    gm.get_by_role("button", name="hard, DC 20").click()
    expect(gm.locator(".chance")).to_contain_text("20%")
    press(ilsa, "Use Inspiration")
    press(gm, "Accept")
    expect(gm.locator(".chance")).to_contain_text("36%")
    press(gm, "Call for the roll")
    expect(ilsa.locator(".chance")).to_contain_text("36%")
    ilsa.reload()
    ilsa.get_by_role("button", name="Roll").dblclick()
    expect(newest(kael).locator(".die")).to_have_count(2)
    (check,) = keep.table.log().entries
    expect(newest(kael).locator(".total")).to_have_text(f"Total {check.total}")
    expect(kael.locator("#announcer")).to_contain_text(check.narration)
    expect(ilsa.locator("#heading")).not_to_contain_text("Inspiration ×1")

    gm.get_by_label("Who acts").select_option(label="Everyone")
    gm.get_by_label("An action or a skill").fill("athletics")
    press(gm, "Propose")
    expect(gm.locator(".subject")).to_contain_text("Athletics")
    press(gm, "Call for the roll")
    press(kael, "Roll")
    expect(kael.locator(".roll")).to_contain_text("Waiting for the others")
    press(ilsa, "Roll")
    expect(newest(gm).locator(".sides > li")).to_have_count(4)

    say(kael, "I wrestle the warden for the key")
    expect(gm.locator(".subject")).to_be_visible()
    gm.get_by_label("Contest").check()
    gm.get_by_label("Opponent", exact=True).fill("Warden")
    gm.get_by_label("Hidden DC").check()
    expect(gm.locator(".called")).to_contain_text("Against Warden")
    press(gm, "Call for the roll")
    press(kael, "Roll")
    expect(newest(ilsa)).to_contain_text("behind the screen")
    press(gm, "Reveal")
    expect(newest(ilsa).locator(".score")).to_have_count(2)

    keep.json("check", "Kael", "athletics", "--dc", "20", "--dice", "2")
    expect(newest(gm)).to_contain_text("dramatic")
    newest(gm).get_by_text("Edit the consequence").click()
    newest(gm).get_by_label("What happens").fill("The ledge gives way.")
    newest(gm).get_by_label("Damage").fill("4")
    press(newest(gm), "Apply")
    expect(kael.locator(".health")).to_contain_text("29/33")
    expect(newest(ilsa)).to_contain_text("The ledge gives way.")
    press(newest(gm), "Undo")
    expect(kael.locator(".health")).to_contain_text("33/33")
    assert keep.table.verify().ok


def test_the_gm_keeps_the_books(keep, serve, sit, tmp_path):
    table = serve(keep)
    gm, kael = sit(table.gm, phone=False), sit(table.players["Kael"])
    kael.get_by_label("What do you try?").fill("half a thought")

    card = gm.locator(".member", has_text="Kael")
    card.locator("summary").click()
    press(card, "Poisoned")
    expect(kael.locator("#heading")).to_contain_text("Poisoned")
    expect(kael.get_by_label("What do you try?")).to_have_value("half a thought")
    card.get_by_label("Hit points").fill("lots")
    press(card, "Change")
    expect(gm.get_by_role("alert")).to_contain_text("lots")
    press(card, "Poisoned")
    expect(kael.locator("#heading")).not_to_contain_text("Poisoned")

    name = '<img src=x onerror="throw 1">'
    sheet = keep.read("characters/torvin.json") | {"name": name}
    (tmp_path / "new.json").write_text(json.dumps(sheet))
    gm.locator("#upload").set_input_files(tmp_path / "new.json")
    expect(gm.locator(".member h3").last).to_have_text(name)

    files = gm.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a')); return data }",
        json.dumps(sheet | {"name": "Mara"}),
    )
    gm.dispatch_event("main", "drop", {"dataTransfer": files})
    expect(gm.get_by_role("alert")).to_contain_text("Imported Mara")

    press(kael, "Sheet")
    expect(kael.locator(".skills li", has_text="Stealth")).to_contain_text("+9")
    gm.get_by_role("link", name="Log").click()
    expect(gm.locator("article")).to_have_count(4)


def test_a_page_catches_up_after_a_restart_and_closes_when_revoked(keep, serve, sit):
    table = serve(keep)
    gm, kael = sit(table.gm, phone=False), sit(table.players["Kael"])
    table.call("Kael", what="stealth", dc="12")
    expect(kael.locator(".roll")).to_be_visible()
    table.stop()
    expect(kael.get_by_text("Reconnecting")).to_be_visible()
    keep.table.check("Ilsa", "arcana")
    serve(keep, "--port", str(table.port))
    expect(newest(kael)).to_contain_text("Arcana")

    kael.locator(".roll").focus()
    kael.keyboard.press("Enter")
    expect(newest(kael)).to_contain_text("Stealth")
    assert kael.evaluate("document.getAnimations().length") == 0
    assert kael.evaluate("document.documentElement.scrollWidth") == 390

    gm.wait_for_selector("body[data-live]")
    gm.on("dialog", lambda dialog: dialog.accept())
    press(gm, "Seats")
    press(gm.locator(".seat", has_text="Kael"), "Revoke")
    expect(kael.get_by_text("This link leads to no seat")).to_be_visible()
    gm.get_by_text("Keep this from the players").click()
    press(gm.locator(".seat", has_text="The GM"), "Revoke")
    expect(gm).not_to_have_url(table.gm.link)
    expect(gm.get_by_role("heading", name="The Sunken Keep")).to_be_visible()
