#!/bin/sh
# A container is reached from outside, so its page always has a password.
set -eu
if [ -z "${PAIRCODER_PASSWORD:-}" ]; then
  PAIRCODER_PASSWORD=$(python -c 'import secrets; print(secrets.token_urlsafe(12))')
  export PAIRCODER_PASSWORD
  echo "The password is $PAIRCODER_PASSWORD"
fi
exec paircoder serve --host 0.0.0.0 --port 7860 --no-browser
