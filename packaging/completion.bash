# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Commands, options and rules come from the program itself, so they are never out of date.

_pmucheck() {
	local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} help words

	COMPREPLY=()
	if ((COMP_CWORD == 1)); then
		words="$("$program" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
	else
		help=$("$program" "$command" --help 2>/dev/null)
		# Bash splits --json=FILE into three words.
		[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
		case $help in
		*"  $previous FILE "*) compopt -o default 2>/dev/null ;;
		*"  $previous DIR "*) compopt -o dirnames 2>/dev/null ;;
		*"  $previous GLOB "* | *"  $previous NAME "*) words=$(_pmucheck_rules "$program") ;;
		*"  $previous "[[:upper:][]*) ;;
		*)
			case $command:$word in
			*:-*) words=$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help") ;;
			explain:* | bisect:*) words=$(_pmucheck_rules "$program" | sed 's/\.\*\././') ;;
			diff:* | match:* | profile:* | report:* | repro:*) compopt -o default 2>/dev/null ;;
			esac
			;;
		esac
	fi
	local -
	set -f
	mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}

_pmucheck_rules() {
	"$1" list | cut -d ' ' -f 1
}

complete -F _pmucheck pmucheck
