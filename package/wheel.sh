#!/bin/bash
# Makes build/wheel/*.whl of the package that is installed in a prefix, with all its libraries.
# auditwheel would bundle them, but refuses whatever needs GCC 16's C++ library.
set -euo pipefail
prefix=${1:?Usage: wheel.sh PREFIX}
installed="$prefix/lib/python3.13/site-packages/mastic"
package=build/wheel/mastic
bundle="$package/bundle"
rm -rf build/wheel
mkdir -p "$bundle/mariadb"
cp -r "$installed/." "$package"

# These are opened by name at run time; see src/base/bundle.h.
plugins=("$prefix"/lib/mariadb/plugin/{caching_sha2_password,sha256_password,client_ed25519,mysql_clear_password}.so)
cp "${plugins[@]}" "$bundle/mariadb"
cp "$prefix/lib/libduckdb.so" "$prefix/ssl/cacert.pem" "$bundle"

# Other wheels, such as PyArrow's, have libraries of the same names, so ours get new ones. But a
# process must have only one C++ runtime, and the newest serves all.
renames=()
while read -r name path; do
  [[ $name == libstdc++* || $name == libgcc_s* ]] && own=$name || own="mastic-$name"
  cp "$path" "$bundle/$own"
  patchelf --set-soname "$own" "$bundle/$own"
  renames+=(--replace-needed "$name" "$own")
done < <(ldd "$installed"/_native.*.so "$prefix/lib/libduckdb.so" "${plugins[@]}" |
  awk -v prefix="$prefix/" 'NF > 1 && index($(NF - 1), prefix) == 1 { print $1, $(NF - 1) }' | sort -u -k1,1)
for library in "$package"/_native.*.so "$bundle"/*.so* "$bundle"/mariadb/*.so; do
  for path in $(patchelf --print-needed "$library" | grep ^/); do
    patchelf --replace-needed "$path" "$(patchelf --print-soname "$path")" "$library"
  done
  patchelf "${renames[@]}" "$library"
  patchelf --force-rpath --set-rpath "\$ORIGIN/$(realpath --relative-to "${library%/*}" "$bundle")" "$library"
done

hatchling build --target wheel --directory build/wheel
wheel tags --remove --python-tag cp313 --abi-tag cp313 --platform-tag "linux_$(uname -m)" build/wheel/*.whl
rm -r "$package"
