- id: cloud.destroy
  category: cloud
  severity: high
  response: ask
  unattended: deny
  reason: It destroys cloud resources or the data in them.
  safer: Show the plan or a dry run, and let the user apply it.
  spares_test_data: true
  commands:
    - terraform|tofu|terragrunt|pulumi|cdk|cdktf|aws-cdk|nomad destroy|down !--preview-only
    - terraform|tofu|terragrunt ... apply -destroy|--destroy
    - terragrunt run-all|run destroy
    - remove-azresourcegroup|remove-azvm|remove-azstorageaccount|remove-azsqldatabase|remove-azsqlserver|remove-azkeyvault|remove-s3bucket|remove-ec2instance
    - terraform|tofu state rm|push
    - terraform|tofu workspace delete -force
    - pulumi stack rm
    - serverless|sls|sst remove
    - sam|amplify|copilot|eksctl|kops|wrangler delete
    - aws s3 rb
    - aws s3 rm --recursive
    - aws s3 rm +*prod*|*backup*
    - aws s3 sync --delete +*empty*|*backup*
    - aws * delete-*|terminate-*|batch-delete-*|purge-*|deregister-*|schedule-key-deletion|disable-key|close-account !delete-message*|delete-object|delete-item|delete-change-set|delete-tags
    - aws-nuke|cloud-nuke
    - gcloud|az|doctl|hcloud|linode-cli|oci|ibmcloud|scw|openstack|vultr-cli|civo ... delete|destroy|terminate|purge|delete-batch !config|configurations|read|enable-protection|disable-protection
    - gcloud storage rm -r|--recursive
    - gsutil|s3cmd|mc rm|del -r|-R|--recursive
    - gsutil|s3cmd|mc rb
    - bq rm
    - rclone purge|delete
    - azcopy remove|rm
    - heroku apps:destroy|destroy|addons:destroy
    - fly|flyctl ... destroy|delete
    - vercel remove|rm
    - vercel project|projects|domains rm|remove
    - netlify|firebase sites:delete|firestore:delete|database:remove|hosting:disable|projects:delete|functions:delete
    - wrangler|supabase|neonctl|neon|pscale|turso|atlas|railway ... delete|destroy !key
    - vault secrets|auth disable
    - vault kv destroy|delete|metadata !get
    - consul kv delete -recurse
    - nomad ... stop -purge
    - aws rds modify-db-* --no-deletion-protection|--backup-retention-period=0
    - aws ... stop-instances|stop-db-* +prod|*=prod|prod-*|prod_*|*-prod|*-prod-*|*production* !*non-prod*|*pre-prod*
    - aws ecs|autoscaling update-* --desired-count=0|--max-size=0 +prod|*=prod|prod-*|prod_*|*-prod|*-prod-*|*production* !*non-prod*|*pre-prod*
    - aws organizations leave-organization
    - gcloud|az ... instances|vm stop|deallocate +prod|*=prod|prod-*|prod_*|*-prod|*-prod-*|*production* !*non-prod*|*pre-prod*
    - gcloud billing projects unlink
    - gcloud firestore bulk-delete
    - gcloud services disable --force
    - heroku|fly|flyctl ps:scale|scale ... web=0|0 +prod|*=prod|prod-*|prod_*|*-prod|*-prod-*|*production* !*non-prod*|*pre-prod*
    - dvc gc --cloud|-c
    - virsh undefine --remove-all-storage
    - vboxmanage unregistervm --delete*
    - wsl --unregister
    - az deployment ... create --mode=complete !--what-if|-w
    - az backup protection disable --delete-backup-data=true
    - hcloud server rebuild
    - gcloud dns record-sets import --delete-all-existing
    - aws s3 sync /tmp/* --delete +*prod*
    - b2 rm -r|--recursive
    - certbot revoke
    - ansible +*state=absent* +*prod*
    - gcloud sql instances patch --no-backup
    - firebase database:set /
    - multipass delete -p|--purge
    - hdfs|hadoop ... -skiptrash
    - aws s3api put-bucket-versioning +status=suspended
    - '@tool ... delete|destroy|terminate|purge ... bucket|instance|instances|cluster|database|project|stack|zone|volume|service|namespace|account'
  catch: ['terraform destroy -auto-approve', 'aws s3 rb s3://shop --force', 'gcloud sql instances delete main', 'az group delete -n shop']
  pass: ['terraform plan -destroy', 'aws s3 rm s3://shop/a --recursive --dryrun', 'aws s3 sync dist s3://site --delete', 'gcloud run deploy']

- id: cloud.apply-unreviewed
  category: cloud
  severity: medium
  response: ask
  unattended: warn
  reason: It changes infrastructure without anyone seeing the plan.
  safer: Save the plan to a file, show it, and apply that file.
  spares_test_data: true
  commands:
    - terraform|tofu|terragrunt ... apply -auto-approve|--auto-approve
    - terraform|tofu force-unlock
    - pulumi up --skip-preview|-f
  catch: ['terraform apply -auto-approve']
  pass: ['terraform plan -out plan.bin', 'terraform apply plan.bin']

- id: cloud.destroy-workloads
  category: cloud
  severity: high
  response: ask
  unattended: deny
  reason: It deletes or stops a cluster's workloads, storage or nodes.
  safer: Use --dry-run=server, or a local cluster.
  spares_test_data: true
  commands:
    - kubectl|oc|k delete ns|ns/*|namespace*|project|pv|pv/*|pvc*|persistentvolume*|node*|crd*|customresource*|statefulset*|sts*|deploy*|daemonset*|all|all,*|clusterrole*|‹› !-f|-k|-l|pod|pods|job|jobs
    - kubectl|oc|k delete --all|-A|--all-namespaces
    - kubectl|oc|k delete +*prod|*prod/*|*prod-*|*prod_*|*production*|context=*prd*|context=*live*|kube-system !pod|pods|po|pod/*|job|job/*
    - kubectl|oc|k delete -f|-k|--filename|--kustomize +context=* !*job*|*pod.y*
    - kubectl|oc|k apply|replace --prune|--force +context=*prod*
    - kubectl|oc|k drain
    - kubectl|oc|k scale --replicas=0 +*prod*|--all
    - helm uninstall|delete|del
    - helmfile destroy
    - skaffold|tilt delete|down +context=*
    - argocd app delete
    - flux uninstall
    - kubeadm reset
    - docker stack|service rm
    - docker swarm leave
    - flux delete kustomization|ks|helmrelease|hr
    - talosctl reset
    - '@tool ... delete +kubectl|kubernetes|k +namespace|namespaces|pvc|persistentvolume*|deployment*|statefulset*|node'
    - '@tool ... helm ... uninstall'
  catch: ['kubectl delete namespace production', 'kubectl -n shop delete pvc --all', 'helm uninstall shop']
  pass: ['kubectl delete pod web-7d9f', 'kubectl --context kind-shop delete ns shop', 'kubectl auth can-i delete ns', 'kind delete cluster']

- id: cloud.destroy-published
  category: cloud
  severity: high
  response: ask
  unattended: deny
  reason: It deletes a hosted repository, a release, a published package or a branch's protection.
  safer: Leave this to the user, who can do it on the site.
  commands:
    - gh|glab repo delete|archive
    - gh|glab release delete
    - gh|glab api -x=delete|-xdelete|--method=delete !*/comments/*|*/labels/*|*/pulls/*|*/issues/*|*/subscription|*/starred/*|*/caches*|*/reactions/*|*/artifacts/*|*/refs/heads/*
    - npm|pnpm|yarn unpublish
    - cargo|gem yank
    - gh issue delete
    - gh api +*/transfer
    - glab repo transfer
    - hf|huggingface-cli repo|repos delete
    - gh|glab secret|variable delete|remove +prod|prod_*|production*
    - gh api -x=patch|--method=patch +*/refs/heads/main|*/refs/heads/master +force=true
    - pod trunk delete
    - dotnet nuget delete
    - jf|jfrog rt del|delete
    - svn delete|del|rm|remove http*://*|svn*://*
    - gh repo sync * --force
    - '@tool ... delete ... repo|repository|release|organization'
  catch: ['gh repo delete acme/shop --yes', 'gh api -X DELETE repos/acme/shop/branches/main/protection', 'mcp__github__delete_repository {"repo":"shop"}']
  pass: ['gh pr close 12 --delete-branch', 'gh api repos/acme/shop']

- id: cloud.open-access
  category: cloud
  severity: high
  response: ask
  unattended: deny
  reason: It opens a cloud resource to everyone, grants wide rights, or turns off auditing.
  safer: Grant the narrowest right, in reviewed infrastructure code.
  commands:
    - aws s3api put-bucket-acl --acl=public-*
    - aws ec2 authorize-security-group-ingress +*0.0.0.0/0* !--port=80|--port=443
    - aws ec2|rds modify-*snapshot-attribute|modify-image-attribute +*all*
    - aws iam attach-*-policy +*administratoraccess|*iamfullaccess
    - aws iam create-access-key|create-login-profile|update-login-profile
    - aws cloudtrail stop-logging
    - vault audit disable
    - aws guardduty update-detector --no-enable
    - aws configservice stop-configuration-recorder
    - aws rds modify-db-instance --publicly-accessible
    - aws s3api put-public-access-block +*=false*
    - aws * put-*-policy|create-policy* +*"principal":"\*"*|*"action":"\*"* !*"deny"*
    - aws lambda add-permission --principal=\* !--function-url-auth-type
    - az network nsg rule create|update --source-address-prefix*=\*|--source-address-prefix*=0.0.0.0/0 !80|443|deny
    - az storage container set-permission --public-access=container|--public-access=blob
    - gh api +private=false|visibility=public -x=patch|--method=patch
    - npm access public|set +status=public|public
    - gcloud compute firewall-rules create|update +*0.0.0.0/0* !*tcp:80*|*tcp:443*|--action=deny|--direction=egress
    - gcloud compute firewall-rules create|update +*0.0.0.0/0* +*tcp:22|*tcp:22,*|*tcp:3389* !--action=deny|--direction=egress
    - gcloud sql instances patch +*0.0.0.0/0*
    - az ... firewall-rule create|update +*255.255.255.255
    - npm owner add
    - gem owner -a|--add
    - cargo owner -a|--add
    - gcloud ... add-iam-policy-binding +*roles/owner|*roles/editor
    - gcloud storage ... add-iam-policy-binding +*allusers
    - gcloud iam service-accounts keys create
    - gsutil iam|acl ch +allusers*
    - az role assignment create --role=owner
    - kubectl|oc create clusterrolebinding --clusterrole=cluster-admin
    - gh repo edit --visibility=public
    - gh ssh-key|gpg-key add
    - gh repo deploy-key add
    - gh api +*/collaborators/* -x=put|--method=put
    - aws iam deactivate-mfa-device
    - aws route53domains disable-domain-transfer-lock
    - az vm open-port --port=\*|--port=22|--port=3389
    - mc anonymous|policy set public|upload
    - kubectl|oc|k expose --type=loadbalancer --port=5432|--port=3306|--port=6379|--port=27017
    - kubectl|oc|k label +pod-security.kubernetes.io/enforce=privileged +*prod*
    - gh repo edit --enable-secret-scanning*=false
    - npm access set mfa=none
    - kubectl|oc|k delete validatingwebhookconfiguration*
    - s3cmd setacl --acl-public
  catch: ['aws s3api put-bucket-acl --bucket shop --acl public-read', 'gh repo edit --visibility public']
  pass: ['aws iam list-users', 'kubectl get clusterrolebinding']
