"""The live table in the browser: server-rendered pages over `Table`, kept fresh by server-sent events."""
