# Plain keys that more than one agent uses.
keys:
  number: [
    attempt, duration_ms, ttft_ms, success, status_code, prompt_length, response_length, input_token_count, output_token_count,
    tool_token_count]
  word: [type, decision, source, status, mode, operation, phase, error_type, hook_type]
  name: [terminal.type]
  version: [app.version]
  time: [event.timestamp]
  id: [message.id, tool.call_id]
  model: [model]
  tool: [tool, tool_name, tool.name, hook_name]
  mcp_server: [server_name]
  agent: [agent.name]
  content: [prompt, response, error, output, metadata, mcp_servers]
