### What the user is told, warned of and asked.

news-question = { $from } 提了一个问题。{ held-here }
news-answering = 你的模型正在回答 { $from } 的问题。
news-draft = 给 { $to } 的回答等待你审核。{ files-read }
news-answered = 已回答 { $to }。{ files-read }
news-reply =
    { $declined ->
        [true] { $from } 拒绝回答你的问题。
       *[false] { $from } 回答了你的问题。{ unverified-note }
    }
news-stray_reply = { $from } 回复了你在另一台机器上或恢复备份之前提出的问题。
news-not_revised = 模型未能修订给 { $to } 的回答。先前的草稿仍在等待你审核。
news-all_hidden = { all-hidden }
news-file = { $from } 给你发来了文件 { $name }。
news-undelivered = 你发给 { $to } 的{ $what }发送失败。{ sent }
news-unreadable = 来自 { $from } 的一条消息无法读取。请让对方重新发送。
news-unsupported = 来自 { $from } 的一条消息需要更新的版本。请更新 Copilot2Copilot 以接收此类消息。
news-breaker = 熔断器已暂停与 { $id } 的往来：{ $window_seconds } 秒内已有 { $limit } 次。它会自动恢复，你也可以重置。
news-key_changed = { $id } 换了新密钥，指纹为 { $code }。请先与对方核对再接受。在此之前，你发给对方的消息会等待，对方的消息也不会唤醒模型。
news-waiting =
    { $questions ->
        [1] 有一个问题在等你的工作区 { $id }。打开它即可接收。
       *[other] 有 { $questions } 个问题在等你的工作区 { $id }。打开它即可接收。
    }
news-id_online = ID { $id } 已经在线。如果那是另一台机器或另一个人，请换一个 ID。
news-room_lost = 你已不在房间 { QUOTED($room) } 中：你被移出了房间，或房间已解散。请询问房主或管理员。
news-worded = { $message }
files-read = { files-named }{ unverified-note }
files-named =
    { EMPTY($named) ->
        [true] 没有记录任何文件作为依据。
       *[false]
            { $cited ->
                [true] 引用了：{ files-and-more }。
               *[false] 已读取：{ files-and-more }。
            }
    }
files-and-more =
    { $more ->
        [0] { $named }
       *[other] { $named } 及另外 { $more } 个文件
    }
unverified-note =
    { $unverified ->
        [0] {""}
       *[other] 其中 { $unverified } 处引用未经核实。
    }
all-hidden =
    { $reader ->
        [editor] 此工作区的所有文件都对模型隐藏，它没有可用于回答的代码。可能的原因：{ hiding-rule }。
       *[other] 此工作区的所有文件都对模型隐藏，它没有可用于回答的代码。可能的原因：{ hiding-rule }。请查看 `c2c visible`。
    }
hiding-rule =
    { $rule ->
        [file] { $file } 中的模式 { QUOTED($pattern) }
        [exclude] 模式 { QUOTED($pattern) }（来自设置 answering.exclude、中继的策略，或用于 Copilot2Copilot 自己的文件）
        [secret_name] 针对机密文件名的规则
        [built_in] 针对版本控制文件夹和 AI 规则文件的规则
        [link] 针对指向外部、失效或指向隐藏内容的链接的规则
        [unreadable] 针对自身或其中的规则无法读取的内容的规则
       *[host] 你所在组织的 AI 内容排除
    }

## Warnings

warning-no_keyring = 这里没有系统密钥环，因此令牌保存在{ $place }中。
warning-new_relay_key = 此邀请为你的中继指定了另一个密钥。现已固定该密钥，为旧密钥保存的令牌需要重新输入。
warning-tokens_were_readable = 此前你的令牌一直以明文经过网络。请中继的运维人员更换它们。
warning-local_invite = 这份邀请只能在本机使用，因为它的地址是 { $address }。
warning-unencrypted_invite = 此邀请中的地址 { $address } 未加密。请向中继的运维人员索取 wss:// 地址。
warning-still_in_rooms = { $id } 仍可通过这些房间联系你：{ $rooms }。
warning-banned_unused_id = 没有人使用 ID { $id }，因此封禁的将是第一个使用它的人。请检查拼写。
warning-banned_knows_token = { $id } 持有过中继的共享令牌，可以用它换一个新密钥再次进入。请在中继上更换 TALK2COPILOT_TOKEN。
warning-retired_with_mail = 它还有 { $count } 条消息未送达，以后也不会再送达。
warning-id_stays = 同事仍会看到 { $id }，因为你的另一份档案也使用此 ID。
warning-previous_key_kept = 本机用过的 ID 属于之前的密钥（保存在 { $folder }）。请给这些工作区换新的 ID，或请管理员释放它们。
warning-misspelt_variable = 变量 { $name } 没有任何作用。你是想写 { $meant } 吗？
warning-stricter_elsewhere =
    { $reader ->
        [editor] 终端客户端 c2c 或另一个编辑器的 { EDITOR_SETTING($setting) } 更严格，它同样适用于此仓库。
       *[other] VS Code 的 { $setting } 更严格，它同样适用于此仓库。请在那里修改；如果你不再用 VS Code 打开此仓库，请运行 `c2c config forget-editors`。
    }
warning-untrusted_elsewhere = VS Code 打开过 { PATH($folder) } 但未信任它，因此没有模型为此仓库作答。{ $reader ->
        [editor] 请打开并信任该文件夹，或将它删除。
       *[other] 请在那里信任它，或运行 `c2c config forget-editors`。
    }
warning-damaged_records =
    { $count ->
        [1] 有 1 条记录已损坏，已被略过。其他记录不受影响。
       *[other] 有 { $count } 条记录已损坏，已被略过。其他记录不受影响。
    }
token_place-editor = 编辑器的机密存储
token_place-file = 只有你能读取的文件 { $path }{" "}

## Questions. The attribute `action` is the label of "yes".

query-accept_key = { $id } 的新密钥指纹是 { $code }。请当面或通过电话向对方核对，一致才接受。接受后，你尚未得到回答的问题会重新发出，包括此前无法送达的。
    .action = 接受新密钥
query-override_guard = { $part }的第 { $line } 行疑似含有{ $kind }。仍要连同后面可能存在的其他机密一起发送吗？
    .action = 仍然发送
query-send_file =
    { phrase-send_file }

    { file-origin }

    { phrase-rule }
    .action = 发送文件
file-origin =
    { EMPTY($note) ->
        [true] 来源：{ PATH($path) }
       *[false]
            来源：{ PATH($path) }
            附言：{ $note }
    }
