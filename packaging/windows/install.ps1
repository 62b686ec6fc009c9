# Adds the bundle in this folder to your own Start menu and file types. The folder stays where it is.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'

$program = Join-Path $PSScriptRoot 'tcguiw.exe'
$shortcut = Join-Path ([Environment]::GetFolderPath('Programs')) 'tcgui.lnk'
$suffix = 'HKCU:\Software\Classes\.tcgui'
$fileType = 'HKCU:\Software\Classes\tcgui.project'

if ($Remove) {
    $shortcut, $suffix, $fileType | Where-Object { Test-Path -LiteralPath $_ } |
        ForEach-Object { Remove-Item -LiteralPath $_ -Recurse }
    "tcgui is out of your Start menu. You can now delete $PSScriptRoot."
    return
}

$link = (New-Object -ComObject WScript.Shell).CreateShortcut($shortcut)
$link.TargetPath = $program
$link.Description = 'Fill the holes in multi-way data, and see which cells to trust'
$link.Save()

New-Item -Force -Path $suffix -Value 'tcgui.project' | Out-Null
New-Item -Force -Path $fileType -Value 'tcgui project' | Out-Null
New-Item -Force -Path "$fileType\DefaultIcon" -Value "`"$program`",0" | Out-Null
New-Item -Force -Path "$fileType\shell\open\command" -Value "`"$program`" `"%1`"" | Out-Null
"tcgui is in your Start menu, and opens .tcgui files. If you move $PSScriptRoot, run this again."
