import sys

from playwright.sync_api import expect

REFINED = "Refined by 1 observation"


def test_each_visitor_has_a_workspace_that_is_thrown_away(new_page, new_server):
    server = new_server()
    real = server.home / "workspace.sqlite"
    real.write_bytes(b"Opening this would be an error on the page.")
    scratch = server.home / "scratch"
    scratch.mkdir()
    server.options.append("--demo")
    server.environment = {"FOODRISK_DATABASE_URL": "not a database", "TMPDIR": str(scratch)}
    server.start()
    try:
        ana, bob = new_page(server), new_page(server)
        ana.goto("/")
        ana.get_by_role("button", name="Take the two-minute tour").click()
        for heading in ("Sudan I", "A bright orange", "sesame from India", "Sample spice list"):
            expect(ana.get_by_role("heading", name=heading)).to_be_visible()
            ana.get_by_role("button", name="Next").click()
        ana.get_by_role("button", name="Enter it").click()
        expect(ana.get_by_text(REFINED)).to_be_visible()
        ana.goto("/?substance=rhodamine+B")  # as a link does: a new session
        expect(ana.get_by_text(REFINED)).to_be_visible()
        expect(ana.get_by_text("5 of 6")).to_be_visible()

        bob.goto("/history")
        expect(bob.get_by_text("Nothing has been entered yet")).to_be_visible()
        bob.get_by_role("link", name="Data").click()
        expect(bob.get_by_role("tab", name="Import")).to_be_visible()
        expect(bob.get_by_role("tab", name="Update")).to_have_count(0)
        assert server.outside.read_text() == ""
        assert list(scratch.glob("foodrisk-demo-*/*/workspace.sqlite"))

        if sys.platform != "win32":  # where a process cannot be asked to stop
            server.process.terminate()
            assert server.process.wait(60) == 0
            assert not list(scratch.glob("foodrisk-demo-*"))
    finally:
        server.stop()
    assert [file.name for file in server.home.glob("workspace*")] == [real.name]
