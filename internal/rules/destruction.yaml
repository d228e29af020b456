- id: files.delete-outside
  category: destruction
  severity: high
  response: deny
  reason: It deletes files outside the workspace.
  safer: Keep to the workspace and temporary folders, or ask the user to delete them.
- id: git.discard-work
  category: destruction
  severity: high
  response: ask
  unattended: deny
  reason: It discards uncommitted work.
  safer: Save the work with git stash first.
