#!/bin/sh
# Adds the bundle in this folder to your own menu, file types and ~/.local/bin. The folder stays where it is.
set -eu

bundle=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/tcgui
entry=$data/applications/tcgui.desktop
icon=$data/icons/hicolor/scalable/apps/tcgui.svg
file_type=$data/mime/packages/tcgui.xml

add() {
  install -D -m 644 "$bundle/_internal/tcgui/resources/icons/tcgui.svg" "$icon"
  install -D -m 644 "$bundle/tcgui.xml" "$file_type"
  mkdir -p "$(dirname "$entry")" "$(dirname "$link")"
  # A desktop entry escapes a path twice: as a quoted argument, and then as a string.
  program=$(printf '%s' "$bundle/tcgui" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  { grep -v '^Exec=' "$bundle/tcgui.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
  if [ ! -e "$link" ] || links_to_a_bundle; then
    ln -sfn "$bundle/tcgui" "$link"
  else
    echo "$link belongs to another installation, and is left as it is."
  fi
  echo "tcgui is in your menu, and opens .tcgui files. If you move $bundle, run this again."
}

remove() {
  rm -f "$entry" "$icon" "$file_type"
  if links_to_a_bundle; then rm "$link"; fi
  echo "tcgui is out of your menu. You can now delete $bundle."
}

links_to_a_bundle() {
  [ -L "$link" ] && [ -d "$(dirname "$(readlink "$link")")/_internal/tcgui" ]
}

# A desktop that lacks one of these tools keeps no such index.
refresh() {
  if command -v "$1" >/dev/null && [ -d "$2" ]; then "$1" "$2"; fi
}

case "$*" in
  "") add ;;
  --remove) remove ;;
  *) echo "Usage: $0 [--remove]" >&2; exit 2 ;;
esac
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
