"""How the common MCP clients are told to start the server."""

import json
import sys
from pathlib import Path


def configurations(folder: Path | None, campaign: str | None) -> dict[str, str]:
    """Each text to paste, under where it goes. Without `folder`, the server looks for the nearest one."""
    # A desktop client has neither the shell's PATH nor its folder. -P keeps that folder's code out.
    arguments = ["-P", "-m", "rollfor"]
    arguments += ["-C", str(folder)] if folder else []
    arguments += ["--campaign", campaign] if campaign else []
    server = {"command": sys.executable, "args": [*arguments, "mcp"]}
    # Unescaped, a JSON string or list is also TOML.
    fields = "\n".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in server.items())
    return {
        "Claude Code (.mcp.json), Claude Desktop (claude_desktop_config.json), Cursor (.cursor/mcp.json), "
        "Gemini CLI (.gemini/settings.json)": json.dumps({"mcpServers": {"rollfor": server}}),
        "VS Code (.vscode/mcp.json)": json.dumps({"servers": {"rollfor": {"type": "stdio", **server}}}),
        "Codex (~/.codex/config.toml)": f"[mcp_servers.rollfor]\n{fields}",
    }
