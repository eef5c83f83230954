#!/bin/sh
# Usage: greet.sh NAME
if [ $# -eq 0 ]; then
  echo "Name is missing"
  exit 2
fi
echo "Hello, $1"
