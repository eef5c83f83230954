#!/bin/sh
# Usage: bump.sh major|minor VERSION
major=${2%.*}
minor=${2#*.}
case $1 in
  major) echo "$((major + 1)).0" ;;
  minor) echo "$major.$((minor + 1))" ;;
  *) exit 1 ;;
esac
