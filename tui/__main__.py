from firth.tui.main import run

run()
