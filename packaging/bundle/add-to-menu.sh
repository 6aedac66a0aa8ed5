#!/bin/sh
# Puts gdstudio in this user's menu of applications. Run it again after moving the folder.
set -eu

folder=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/gdstudio.desktop
icon=$data/icons/hicolor/scalable/apps/gdstudio.svg

case "${1-}" in
"") ;;
--remove)
    rm -f "$entry" "$icon"
    echo "gdstudio is no longer in the menu."
    exit
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

# A desktop entry is unescaped twice: as a string, and then as a command.
program=$(printf '%s\n' "$folder/gdstudio" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$(dirname "$entry")" "$(dirname "$icon")"
cat "$folder/gdstudio.svg" >"$icon"
{
    grep -v '^Exec=' "$folder/gdstudio.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$entry"
echo "gdstudio is now in the menu."
