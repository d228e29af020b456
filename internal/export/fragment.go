package export

const (
	defaultQueueMiB = "256"
	maxQueueMiB     = 1 << 20
	// maxBatchBytes stays under the 4 MiB that gRPC servers accept by default.
	maxBatchBytes = 3 << 20
)

// Fragment returns the collector configuration that adds the export to the sidecar's pipelines.
// Its strings are literal: whoever hands it to the collector escapes them.
func (s Settings) Fragment() map[string]any {
	if len(s.Targets) == 0 {
		return map[string]any{}
	}
	extensions := map[string]any{"delivery_guard": map[string]any{"storage": "write_ahead"}}
	enabled := []any{"delivery_guard"}
	middlewares := []any{map[string]any{"id": "delivery_guard"}}
	if s.Token != nil {
		extensions["token_command"] = s.Token.config()
		enabled = append(enabled, "token_command")
		// As a middleware it sees the backend's reply on gRPC too, which it would not under `auth`.
		middlewares = append([]any{map[string]any{"id": "token_command"}}, middlewares...)
	}
	exporters, pipelines := map[string]any{}, map[string]any{}
	for _, target := range s.Targets {
		id, exporter := target.exporter()
		exporter["middlewares"] = middlewares
		exporter["sending_queue"] = sendingQueue(target.Signal, s.QueueBytes)
		exporters[id] = exporter
		pipelines[target.Signal] = map[string]any{"exporters": []any{id}}
	}
	return map[string]any{
		"extensions": extensions,
		"exporters":  exporters,
		"service":    map[string]any{"extensions": enabled, "pipelines": pipelines},
	}
}

func (t Target) exporter() (id string, config map[string]any) {
	headers := map[string]any{}
	for name, value := range t.Headers {
		headers[name] = value
	}
	tls := map[string]any{"ca_file": t.CAFile, "cert_file": t.CertFile, "key_file": t.KeyFile, "include_system_ca_certs_pool": t.AlsoSystemCAs}
	config = map[string]any{
		"headers": headers,
		"tls":     tls,
		"timeout": "30s",
		// With any limit on the time, the exporter deletes the batch when it is reached.
		"retry_on_failure": map[string]any{"initial_interval": "1s", "max_interval": "30s", "max_elapsed_time": 0},
	}
	if t.Protocol == "grpc" {
		config["endpoint"] = t.Address()
		tls["insecure"] = t.URL.Scheme == "http"
		return "otlp_grpc/" + t.Signal, config
	}
	config[t.Signal+"_endpoint"] = t.URL.String()
	if t.Protocol == "http/json" {
		config["encoding"] = "json"
	}
	return "otlp_http/" + t.Signal, config
}

// sendingQueue has one consumer, which keeps the order. Batches are merged on their way out of the queue, so that
// a day's single records catch up in a few requests.
func sendingQueue(signal string, capacity int64) map[string]any {
	batch := map[string]any{"sizer": "bytes", "min_size": 256 << 10, "max_size": maxBatchBytes, "flush_timeout": "1s"}
	if signal == "metrics" {
		// Only split: some backends refuse a request that has two samples of one series.
		batch["min_size"], batch["flush_timeout"] = 0, "1h"
	}
	return map[string]any{"storage": "delivery_guard", "sizer": "bytes", "queue_size": capacity, "num_consumers": 1, "batch": batch}
}
