# The conventions of instrumentation libraries: Vercel AI SDK, OpenInference, OpenLLMetry and Langfuse.
scopes: [ai, langfuse-sdk, traceloop.tracer, openinference.instrumentation.<code>, opentelemetry.instrumentation.<code>]
spans: [ai.<code>]
own_spans: [<symbol>, openai.<code>, anthropic.<code>]
events: [ai.<code>, llm.content.completion.chunk]
keys:
  number: [
    ai.usage.*, ai.usage.inputTokens, ai.usage.outputTokens, ai.usage.totalTokens, ai.usage.reasoningTokens, ai.usage.cachedInputTokens,
    ai.response.msToFirstChunk, ai.response.msToFinish, ai.response.avgCompletionTokensPerSecond,
    ai.response.avgOutputTokensPerSecond, ai.settings.maxRetries, ai.settings.maxOutputTokens, ai.settings.temperature,
    llm.token_count.*, llm.cost.*, llm.usage.*, llm.is_streaming, gen_ai.is_streaming, reranker.top_k,
    retrieval.documents.N.document.score, reranker.input_documents.N.document.score, reranker.output_documents.N.document.score]
  word: [
    ai.operationId, ai.response.finishReason, openinference.span.kind, llm.finish_reason, llm.request.type, traceloop.span.kind,
    llm.input_messages.N.message.role, llm.output_messages.N.message.role, gen_ai.prompt.N.role, gen_ai.completion.N.role,
    gen_ai.prompt.N.finish_reason, gen_ai.completion.N.finish_reason, langfuse.observation.type, langfuse.observation.level]
  name: [
    ai.telemetry.functionId, resource.name, input.mime_type, output.mime_type, traceloop.prompt.key, langfuse.environment,
    langfuse.observation.prompt.name]
  term: [operation.name]
  version: [llm.prompt_template.version, traceloop.prompt.version, langfuse.observation.prompt.version, langfuse.release, langfuse.version]
  time: [ai.response.timestamp, langfuse.observation.completion_start_time]
  counts: [langfuse.observation.usage_details, langfuse.observation.cost_details]
  id: [
    ai.response.id, ai.toolCall.id, ai.telemetry.metadata.sessionId, tool.id, graph.node.id, graph.node.parent_id,
    llm.input_messages.N.message.tool_call_id, llm.output_messages.N.message.tool_call_id,
    llm.input_messages.N.message.tool_calls.N.tool_call.id, llm.output_messages.N.message.tool_calls.N.tool_call.id,
    retrieval.documents.N.document.id, reranker.input_documents.N.document.id, reranker.output_documents.N.document.id]
  model: [ai.model.id, ai.response.model, llm.model_name, embedding.model_name, reranker.model_name, langfuse.observation.model.name]
  provider: [ai.model.provider, llm.provider, llm.system]
  tool: [
    ai.toolCall.name, llm.request.functions.N.name, llm.input_messages.N.message.tool_calls.N.tool_call.function.name,
    llm.output_messages.N.message.tool_calls.N.tool_call.function.name]
  agent: [graph.node.name, traceloop.workflow.name, traceloop.entity.name, langfuse.trace.name]
  choice: [ai.prompt.toolChoice]
  content: [
    ai.prompt, ai.prompt.messages, ai.prompt.tools, ai.response.text, ai.response.reasoning, ai.response.toolCalls,
    ai.response.object, ai.response.providerMetadata, ai.documents, ai.ranking, ai.telemetry.metadata.*, ai.toolCall.args,
    ai.toolCall.result, ai.value, ai.values, ai.embedding, ai.embeddings, ai.schema*, ai.request.headers.*,
    ai.settings.runtimeContext.*,
    input.value, output.value, llm.input_messages.*, llm.output_messages.*, llm.prompts*, llm.choices*, llm.function_call,
    llm.prompt_template.template, llm.prompt_template.variables, llm.tools.*, tool.description, tool.parameters, tool.json_schema,
    llm.invocation_parameters, embedding.invocation_parameters, embedding.embeddings.*, retrieval.documents.*, reranker.query,
    reranker.input_documents.*, reranker.output_documents.*, metadata.*, tag.tags,
    llm.request.functions.*, traceloop.entity.input, traceloop.entity.output, traceloop.prompt.template,
    traceloop.prompt.template_variables*, traceloop.association.properties*, gen_ai.task.input, gen_ai.task.output,
    gen_ai.request.structured_output_schema, llm.headers, gen_ai.headers, llm.chat.stop_sequences, mcp.request.argument,
    mcp.response.value, db.query.result.document, db.query.result.metadata, db.query.result.vector, db.query.embeddings.vector,
    db.search.embeddings.vector, db.search.result.entity, db.marqo.search.query, pinecone.query.filter, pinecone.query.queries,
    langfuse.trace.input, langfuse.trace.output, langfuse.trace.metadata*, langfuse.trace.tags, langfuse.observation.input,
    langfuse.observation.output, langfuse.observation.metadata*, langfuse.observation.status_message,
    langfuse.observation.model.parameters, langfuse.experiment.*]
  private: [ai.telemetry.metadata.userId, llm.user]
