apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: airlock-gateway
spec:
  serviceName: airlock-gateway-pods
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: airlock-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: airlock-gateway}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: airlock-gateway}
      containers:
        - name: gateway
          image: airlock
          command: [/usr/bin/otelcol-airlock]
          args: [--config, /usr/share/airlock/gateway.yaml, --config, /etc/airlock/site/site.yaml]
          env:
            - {name: GOMEMLIMIT, value: 800MiB} # garbage is collected harder before the pod's limit
          ports:
            - {name: otlp-grpc, containerPort: 4317}
            - {name: otlp-http, containerPort: 4318}
            - {name: metrics, containerPort: 8888}
            - {name: health, containerPort: 13133}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {cpu: "1", memory: 1Gi}
          # The probes ignore the backend: while it is down, the gateway's work is to queue.
          startupProbe:
            httpGet: {port: health}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {port: health}
            periodSeconds: 5
          livenessProbe:
            httpGet: {port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: queue, mountPath: /var/lib/airlock}
            - {name: site, mountPath: /etc/airlock/site}
            - {name: tls, mountPath: /etc/airlock/tls}
            - {name: fold, mountPath: /etc/airlock/fold}
            - {name: cluster, mountPath: /etc/airlock/cluster}
      volumes:
        - name: site
          configMap: {name: airlock-gateway}
        - name: tls
          secret: {secretName: airlock-gateway-tls, defaultMode: 0440}
        - name: fold
          secret: {secretName: airlock-gateway-fold, defaultMode: 0440}
        - name: cluster
          configMap: {name: airlock-cluster-keys, optional: true}
  volumeClaimTemplates:
    - metadata:
        name: queue
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 16Gi} # three queues of 2 GiB, and the database's own pages
