<?php
// One request on standard input, one answer on standard output.

declare(strict_types=1);

function sign(string $guest, string $stateDir): array
{
    if (trim($guest) === '') {
        return ['result' => ['status' => 'invalid', 'reason' => 'empty_guest', 'fix' => 'Give a name.'], 'exit_code' => 2];
    }
    // Two calls may run at once, and appending a line loses neither.
    $book = "$stateDir/guests.jsonl";
    file_put_contents($book, json_encode($guest) . "\n", FILE_APPEND);
    return ['result' => ['guests' => array_map('json_decode', file($book))]];
}

function answer(array $request): array
{
    $arguments = $request['arguments'];
    if ($request['kind'] === 'probe') {
        return ['result' => ['ok' => true, 'name' => 'hello', 'version' => '1.0.0', 'aamio_addon' => 2]];
    }
    if (in_array($request['name'], ['sign', 'aamio_addon_hello_sign'], true)) {
        return sign($arguments['guest'], $request['state_dir']);
    }
    $greeting = getenv('HELLO_GREETING') ?: 'Hello';
    return ['result' => ['greeting' => "$greeting, " . ($arguments['to'] ?? 'world') . '!']];
}

echo json_encode(answer(json_decode(stream_get_contents(STDIN), true, flags: JSON_THROW_ON_ERROR)), JSON_THROW_ON_ERROR);
