apiVersion: v1
kind: ServiceAccount
metadata:
  name: airlock-agent
automountServiceAccountToken: false
---
apiVersion: batch/v1
kind: Job
metadata:
  name: airlock-agent
spec:
  backoffLimit: 0
  template:
    spec:
      serviceAccountName: airlock-agent
      restartPolicy: Never
      enableServiceLinks: false
      terminationGracePeriodSeconds: 150 # longer than the sidecar's preStop
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # Before the sidecar: with one running, setup would also check the gateway, and fail the Job during an outage.
        - name: setup
          image: airlock-agent
          command: [/usr/bin/airlock, setup, --yes, --no-service, claude-code]
          env:
            - &home {name: HOME, value: /home/agent}
            - &state {name: AIRLOCK_STATE_DIR, value: /var/lib/airlock/state}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &agent-mounts
            - {name: state, mountPath: /var/lib/airlock}
            - {name: home, mountPath: /home/agent}
            - {name: workspace, mountPath: /workspace}
            - {name: tmp, mountPath: /tmp}
        - name: airlock
          image: airlock
          restartPolicy: Always # a native sidecar: it starts before the agent, and stops after it
          command: [/usr/bin/airlock, serve, --config, /etc/airlock/job/sidecar.yaml]
          env:
            - *home
            - *state
            - {name: XDG_CONFIG_HOME, value: /nonexistent} # no settings from the home, which the agent can write
            - {name: AIRLOCK_EXPORT_ENDPOINT, value: "https://airlock-gateway.airlock.svc:4318"}
            - {name: AIRLOCK_TOKEN_COMMAND, value: "airlock token workload --subject kubernetes:/var/run/secrets/airlock/token"}
            - {name: OTEL_EXPORTER_OTLP_CERTIFICATE, value: /etc/airlock/ca/ca.crt}
          startupProbe:
            httpGet: {port: 14320}
            periodSeconds: 1
            failureThreshold: 60
          lifecycle:
            preStop: # the queue ends with the pod
              exec:
                command: [/usr/bin/airlock, drain, --timeout, 2m]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext: *unprivileged
          volumeMounts:
            - {name: state, mountPath: /var/lib/airlock}
            - {name: home, mountPath: /home/agent, readOnly: true}
            - {name: workspace, mountPath: /workspace, readOnly: true}
            - {name: config, mountPath: /etc/airlock/job}
            - {name: ca, mountPath: /etc/airlock/ca}
            - {name: token, mountPath: /var/run/secrets/airlock} # in this container only
      containers:
        - name: agent
          image: airlock-agent
          command: [claude, -p, Say what is in this folder.]
          workingDir: /workspace
          env:
            - *home
            - *state
            - name: ANTHROPIC_API_KEY
              valueFrom:
                secretKeyRef: {name: airlock-agent, key: api-key}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext: *unprivileged
          volumeMounts: *agent-mounts
      volumes:
        - {name: state, emptyDir: {}}
        - {name: home, emptyDir: {}}
        - {name: workspace, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - name: config
          configMap: {name: airlock-sidecar}
        - name: ca
          configMap: {name: airlock-gateway-ca}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token, audience: otel-gateway, expirationSeconds: 3600}
