import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


def test_a_client_of_the_official_sdk_asks_and_reads_the_schema(towns):
    arguments = ["-m", "scanner", "mcp", "--kb", str(towns)]
    variables = os.environ | {"SCANNER_EMBEDDINGS": "off"}

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=variables)
        ) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == {
                "ask": True,
                "schema": True,
            }
            answer = (await client.call_tool("ask", {"question": "towns on Arra"})).structured_content
            assert (answer["answer"], answer["total"]) == (["Dunn", "Esk"], 2)
            assert "population" in (await client.call_tool("schema", {})).structured_content["properties"]
            refused = await client.call_tool("schema", {"model": "other"})
            assert refused.is_error and "one of: towns" in refused.content[0].text

    asyncio.run(talk())
