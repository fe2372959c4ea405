Register-ArgumentCompleter -Native -CommandName dixel -ScriptBlock {
    param($word, $line, $cursor)
    $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
    $words = if ($before[-1] -cmatch '^[-/]T$') {
        '@PROFILES@'
    } elseif ($word.StartsWith('-')) {
        switch ("$($before[1])") {
@CASES@
            default { '@FLAGS@' }
        }
    } elseif ($before.Count -eq 1) {
        '@COMMANDS@'
    }
    -split "$words" | Where-Object { $_.StartsWith($word) }
}
