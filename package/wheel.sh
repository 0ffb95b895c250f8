#!/bin/sh
# Makes build/wheel/*.whl of the package that is installed in a prefix, with all its libraries.
set -eu
prefix=${1:?Usage: wheel.sh PREFIX}
work=build/wheel-work
rm -rf "$work" build/wheel
mkdir -p "$work"
cp -r "$prefix/lib/python3.13/site-packages/mastic" "$work"

# These are opened by name at run time, where auditwheel cannot see them; see base/bundle.h.
bundle="$work/mastic/bundle"
mkdir -p "$bundle/mariadb"
cp -L "$prefix/lib/libduckdb.so" "$prefix/ssl/cacert.pem" "$bundle"
for plugin in caching_sha2_password sha256_password client_ed25519 mysql_clear_password; do
  cp "$prefix/lib/mariadb/plugin/$plugin.so" "$bundle/mariadb"
done

hatchling build --target wheel --directory "$work"
wheel tags --remove --python-tag cp313 --abi-tag cp313 --platform-tag "linux_$(uname -m)" "$work"/*.whl
AUDITWHEEL_LD_LIBRARY_PATH="$prefix/lib:$prefix/lib/mariadb" \
  auditwheel repair --wheel-dir build/wheel "$work"/*.whl
