# shellcheck shell=bash
# Fetching one revision, with the Secret in /slipway/git if one is mounted. Needs report.sh.

SECRET=/slipway/git
export GIT_TERMINAL_PROMPT=0 LC_ALL=C
GIT=(git -c advice.detachedHead=false -c init.defaultBranch=main -c 'safe.directory=*')

use_credentials() {
  local key
  if [[ $1 == http*://* ]]; then
    [[ -d $SECRET ]] || return 0
    [[ -f $SECRET/username && -f $SECRET/password ]] ||
      fail MissingKey "The repository's Secret lacks username or password." 'An HTTP or HTTPS address needs both.'
    # Scoped to the repository's own host, so that a redirect cannot take the password along.
    # shellcheck disable=SC2016 # Git's shell expands these.
    GIT+=(-c "credential.$(cut -d/ -f1-3 <<<"$1").helper="'!f() { echo "username=$(cat /slipway/git/username)"; echo "password=$(cat /slipway/git/password)"; }; f')
    return
  fi
  [[ -f $SECRET/ssh-privatekey && -f $SECRET/known_hosts ]] ||
    fail MissingKey 'An SSH address needs a Secret with ssh-privatekey and known_hosts.' 'Name one in secretRef. ssh-keyscan prints the line for known_hosts.'
  # ssh refuses a key that others can read, or that lacks its last newline.
  key=$(mktemp)
  { tr -d '\r' <$SECRET/ssh-privatekey && echo; } >"$key"
  export GIT_SSH_COMMAND="ssh -i $key -o IdentitiesOnly=yes -o BatchMode=yes -o ConnectTimeout=30 -o StrictHostKeyChecking=yes -o UserKnownHostsFile=$SECRET/known_hosts"
}

# explain_failure REPOSITORY OUTPUT
explain_failure() {
  printf '%s\n' "$2" >&2
  case $2 in
    *'Host key verification failed'*)
      fail HostKeyRefused "The host of $1 has a key that known_hosts does not list." 'If the new key is right, put it in the Secret.'
      ;;
    *'Authentication failed'* | *'could not read Username'* | *'Permission denied'* | *'error: 40'[13]*)
      fail LoginRefused "The login to $1 was refused." 'Check the Secret in secretRef. Some hosts also say this of a repository that does not exist.'
      ;;
    *'not found'* | *'does not appear to be a git repository'* | *'could not be found'* | *'error: 404'*)
      fail RepositoryNotFound "There is no repository at $1." 'Check the address. Some hosts also say this of a private repository without secretRef.'
      ;;
    *) fail CloneFailed "Could not reach $1: $(head -n 1 <<<"$2")" 'Check the address, and that pods can reach the host.' ;;
  esac
}

# fetch_revision REPOSITORY REVISION [FLAG...]: into a new repository in this folder. Sets COMMIT and BRANCH.
fetch_revision() {
  local repository=$1 revision=$2 head error
  use_credentials "$repository"
  "${GIT[@]}" init --quiet
  "${GIT[@]}" remote add origin -- "$repository"
  say "Fetching $revision of $repository"
  head=$("${GIT[@]}" ls-remote --symref origin HEAD 2>&1) || explain_failure "$repository" "$head"
  BRANCH=
  [[ $revision != HEAD ]] || BRANCH=$(sed -n 's|^ref: refs/heads/\(.*\)\tHEAD$|\1|p' <<<"$head")

  if error=$("${GIT[@]}" fetch --quiet "${@:3}" origin "$revision" 2>&1); then
    revision=FETCH_HEAD
  elif [[ $revision =~ ^[0-9a-f]{7,40}$ ]]; then
    # No server hands out a shortened id, and not every one a whole id.
    error=$("${GIT[@]}" fetch --quiet --tags origin 2>&1) || explain_failure "$repository" "$error"
  elif [[ $error != *"couldn't find remote ref"* ]]; then
    explain_failure "$repository" "$error"
  fi
  COMMIT=$("${GIT[@]}" rev-parse --quiet --verify "$revision^{commit}") ||
    fail RevisionNotFound "$repository has no branch, tag or commit $2." 'Check the revision, and that it has been pushed.'
  say "At $COMMIT${BRANCH:+ of $BRANCH}: $("${GIT[@]}" log -1 --format=%s "$COMMIT")"
}

# report_commit REPOSITORY REVISION [FURTHER_FIELDS_AS_JSON]
report_commit() {
  add_output commits "$(jq --null-input --arg repo "$1" --arg revision "$2" --arg commit "$COMMIT" --arg branch "$BRANCH" \
    --argjson more "${3:-null}" '{$repo, $revision, $commit, $branch} + $more | del(.branch | select(. == ""))')"
}
