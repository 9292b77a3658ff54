"""The MCP server: check a tool's arguments, call `Table`, reply."""
