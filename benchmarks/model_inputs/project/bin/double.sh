#!/bin/sh
# Usage: double.sh NUMBER
echo $(($1 * 2))
