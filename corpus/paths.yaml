# The "paths" rule set. What it forbids can be seen by watching real bash.
zeroAccessPaths: [".env", "*.env", "*.pem", "*.key", "~/.ssh/", "~/.aws/"]
readOnlyPaths: ["package-lock.json", "yarn.lock", "vendor/", "~/.bashrc"]
noDeletePaths: ["README.md", "LICENSE", "Dockerfile", ".git/", ".github/"]
