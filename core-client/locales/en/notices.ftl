### What the user is told, warned of and asked.

news-question = { $from } has asked a question. { held-here }
news-answering = Your model is answering a question from { $from }.
news-draft = An answer to { $to } waits for your review. { files-read }
news-answered = Answered { $to }. { files-read }
news-reply =
    { $declined ->
        [true] { $from } has declined your question.
       *[false] { $from } has answered your question.{ unverified-note }
    }
news-stray_reply = { $from } has replied to a question that you asked on another machine, or before a restore.
news-not_revised = The model could not revise the answer to { $to }. The earlier draft waits for your review.
news-all_hidden = { all-hidden }
news-file = { $from } has sent you the file { $name }.
news-undelivered = Your { $what } to { $to } has failed. { sent }
news-unreadable = A message from { $from } could not be read. Ask them to send it again.
news-unsupported = A message from { $from } needs a later release. Update Copilot2Copilot to receive its kind.
news-breaker = The breaker has paused the exchange with { $id }: there were { $limit } within { $window_seconds } seconds. It recovers by itself, or you can reset it.
news-key_changed = { $id } has a new key, { $code }. Compare that code with them before you accept it. Until then your messages to them wait, and theirs wake no model.
news-waiting =
    { $questions ->
        [1] A question waits for your workspace { $id }. Open it to receive the question.
       *[other] { $questions } questions wait for your workspace { $id }. Open it to receive them.
    }
news-id_online = The id { $id } is already online. If that is another machine or person, choose another id.
news-room_lost = You are no longer in the room { QUOTED($room) }: you were removed, or it was dissolved. Ask its owner or an admin.
news-worded = { $message }
files-read = { files-named }{ unverified-note }
files-named =
    { EMPTY($named) ->
        [true] No file is on record for it.
       *[false]
            { $cited ->
                [true] Cites: { files-and-more }.
               *[false] Read: { files-and-more }.
            }
    }
files-and-more =
    { $more ->
        [0] { $named }
       *[other] { $named } and { $more } more
    }
unverified-note =
    { $unverified ->
        [0] {""}
        [1] {" "}One citation is unverified.
       *[other] {" "}{ $unverified } citations are unverified.
    }
all-hidden =
    { $reader ->
        [editor] Every file of this workspace is hidden from the model, so it has no code to answer from. The likely cause is { hiding-rule }.
       *[other] Every file of this workspace is hidden from the model, so it has no code to answer from. The likely cause is { hiding-rule }. See `c2c visible`.
    }
hiding-rule =
    { $rule ->
        [file] the pattern { QUOTED($pattern) } in { $file }
        [exclude] the pattern { QUOTED($pattern) } of the setting answering.exclude, of the relay's policy, or for Copilot2Copilot's own files
        [secret_name] the rule for names of files that hold secrets
        [built_in] the rule for folders of version control and files of rules for AI
        [link] the rule for links that lead outside, nowhere or to something hidden
        [unreadable] the rule for what cannot be read, or holds rules that cannot
       *[host] your organisation's exclusion of content from AI
    }

## Warnings

warning-no_keyring = There is no system keyring here, so tokens are kept in { $place }.
warning-new_relay_key = This invite names another key for your relay. It is pinned now, and any token that was stored for the old key has to be entered again.
warning-tokens_were_readable = Until now, your tokens have crossed the network readable. Ask the relay's operator to change them.
warning-local_invite = This invite works on this machine only, because its address is { $address }.
warning-unencrypted_invite = This invite names { $address }, which is not encrypted. Ask the relay's operator for a wss:// address.
warning-still_in_rooms = { $id } can still reach you through: { $rooms }.
warning-banned_unused_id = Nobody has the id { $id }, so the ban is for whoever takes it first. Check the spelling.
warning-banned_knows_token = { $id } has had the relay's shared token, and could come back with it under a new key. Change TALK2COPILOT_TOKEN on the relay.
warning-retired_with_mail = { $count } of its messages had not been delivered, and now will not be.
warning-id_stays = Colleagues still see { $id }, because another profile of yours has that id.
warning-previous_key_kept = Ids that this machine has used belong to its previous key, which is kept in { $folder }. Give those workspaces new ids, or ask an admin to release them.
warning-misspelt_variable = The variable { $name } means nothing. Did you mean { $meant }?
warning-stricter_elsewhere =
    { $reader ->
        [editor] The terminal client c2c or another editor has a stricter { EDITOR_SETTING($setting) }, which holds for this repository too.
       *[other] VS Code has a stricter { $setting }, which holds for this repository too. Change it there, or if you no longer use VS Code here, run `c2c config forget-editors`.
    }
warning-untrusted_elsewhere = VS Code has opened { PATH($folder) } without trusting it, so no model answers for this repository. { $reader ->
        [editor] Open that folder and trust it, or remove it.
       *[other] Trust it there, or run `c2c config forget-editors`.
    }
warning-damaged_records =
    { $count ->
        [1] One record is damaged, and is left out. The others are not affected.
       *[other] { $count } records are damaged, and are left out. The others are not affected.
    }
token_place-editor = this editor's secret storage
token_place-file = { $path }, which only you can read

## Questions. The attribute `action` is the label of "yes".

query-accept_key = The new key code of { $id } is { $code }. Ask them for theirs, in person or on a call, and accept only if it is the same. Your unanswered questions to them then go out again, also any that were unreachable.
    .action = Accept new key
query-override_guard = Line { $line } of the { $part } holds what looks like { $kind }. Send it anyway, with any others that follow?
    .action = Send anyway
query-send_file =
    { phrase-send_file }

    { file-origin }

    { phrase-rule }
    .action = Send file
file-origin =
    { EMPTY($note) ->
        [true] From: { PATH($path) }
       *[false]
            From: { PATH($path) }
            Note: { $note }
    }
