#!/bin/sh
echo "Hello from commit $GIT_COMMIT"
