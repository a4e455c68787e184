### `--help` and wrong usage. Their English is in `src/arguments.rs` and in clap.

heading-usage = 用法
heading-commands = 命令
heading-arguments = 参数
heading-options = 选项
heading-global = 全局选项

mistake-unknown_argument = 无法识别参数 { QUOTED($argument) }。
mistake-unknown_command = 没有子命令 { QUOTED($command) }。
mistake-missing_command = 缺少子命令。
mistake-missing_argument = 缺少必需的参数：{ $argument }。
mistake-missing_value = { $argument } 需要一个值。
mistake-invalid_value =
    { EMPTY($cause) ->
        [true] { QUOTED($value) } 不是 { $argument } 的有效值。
       *[false] { QUOTED($value) } 不是 { $argument } 的有效值（{ $cause }）。
    }
mistake-repeated = { $argument } 只能使用一次。
mistake-conflict = { $argument } 不能与 { $prior } 同时使用。
mistake-other = 用法有误（{ $cause }）。
advice-choices = 可选值：{ $names }。
advice-similar = 你是想写 { $names } 吗？
advice-help = 加上 --help 可查看用法。

## Settings, by their keys

setting-answering-mode = 收到问题后如何处理。
setting-answering-daily_budget = 后台回答每天最多可发出多少次模型请求（所有工作区合计）。
setting-answering-do_not_disturb = 暂缓所有问题，并告知提问者。
setting-answering-exclude = 除被忽略的文件和机密文件之外，后台回答也不得读取的文件（glob 模式）。
setting-answering-git = 允许回答问题的模型查看 git：分支、未推送的工作，以及可见文件的差异、日志和逐行追溯。
setting-wait-seconds = 提问后默认等待回答的秒数。
setting-history-length = 保留多少个会话。未结束和未读的会话始终保留。
setting-breaker-limit = 在熔断器的时间窗口内，与同一位同事最多往来多少次。
setting-breaker-window_seconds = 熔断器的滑动时间窗口（秒）。
setting-files-quota_mib = 存放已收文件的文件夹最多可占用多少 MiB。超出后将拒收文件。
setting-files-chunks_in_flight = 发送文件时，最多可同时在途的分块数。
setting-network-ca_file = 除系统证书之外，连接中继时还要信任的 PEM 证书文件。
setting-files-send_without_prompt = 允许模型在无法询问你的 MCP 宿主中，仅凭该宿主自身的批准发送文件。

## Commands by their path, and their arguments after two dashes

help-c2c = 向同事的编程智能体提问，也让你的智能体回答他们
help-global--home = 把一整套身份（密钥、档案、令牌）放在此文件夹 [环境变量：C2C_HOME]
help-global--json = 以 JSON 输出结果（始终为英文）
help-global--help = 显示帮助
help-global--version = 显示版本
help-global-help = 显示此帮助，或指定子命令的帮助
help-setup = 加入中继，或修改此仓库的档案
help-setup--invite = 同事或中继运维人员给你的那一行；- 表示标准输入
help-setup--relay = 中继的地址，代替邀请中的地址。不写协议即表示 TLS，并固定首次见到的密钥
help-setup--tls = 在同一端口从 ws:// 改用 TLS，其余保持不变
help-setup--id = 同事用来称呼此仓库的 ID [默认：你的姓名加仓库名]
help-setup--name = 你的姓名 [默认：git 的 user.name]
help-setup--role = 你在这里的角色，例如“后端”
help-setup--scope = 此仓库的职责范围
help-setup--accept_scope = 如果还没有职责范围，直接采用 README 或清单文件中的描述，不再询问
help-setup--repository = 同事看到的仓库名，例如 acme/orders [默认：取自 git 的远程地址]
help-setup--no_repository = 不公布仓库名
help-setup--topics = 公布这些主题，用逗号分隔 [默认：取自可见文件]
help-setup--without_topics = 去掉这些主题，用逗号分隔
help-setup--no_topics = 不公布任何主题
help-setup--no_answers = 不公布回答方式（自动、审核后或人工）
help-setup--afresh = 放弃对以上三项的修改和省略，重新从仓库获取
help-setup--dirs = 逐个设置这些仓库，而不是当前仓库
help-setup--separate = 让此工作树或子文件夹拥有自己的 ID 和收件箱
help-setup--answer_here = 改为依据此工作树或子文件夹作答，而不是此前确认的文件夹
help-setup--take_over = 在移动未被识别时，把你的这份档案连同收件箱移到此处
help-setup--rooms = 只出现在此房间；可重复 [默认：你的所有房间]
help-setup--save_template = 让你的其他仓库默认使用此角色和职责范围
help-profiles = 列出你在此计算机上的所有档案，包括 VS Code 的
help-status = 显示档案、连接以及等你处理的事项
help-colleagues = 列出可以提问的同事
help-colleagues--about = 把最可能了解此事的人排在前面，无论是否在线
help-colleagues--all = 也列出不在线的同事
help-colleague = 对一位同事做出设置，适用于其所有工作区
help-colleague--id = 对方的 ID 或姓名
help-colleague--choice =
    disable：对模型隐藏对方，也不向其发送任何内容
    enable：撤销 disable
    trust：模型给对方的回答不经审核直接发出
    untrust：重新审核给对方的回答
    accept-key：在终端中确认后，接受对方的新密钥
help-ask = 向同事或仓库提问，并等待回答
help-ask--to = 对方的 ID 或姓名，或 acme/orders 这样的仓库；使用 --follow 时可省略
help-ask--follow = 追问先前的这个问题；对方的模型会得到整段对话
help-ask--text = 问题；- 表示标准输入
help-ask--keywords = 你预计对方代码中会出现的标识符和英文术语，用逗号分隔
help-ask--snippet = 要给对方看的文本文件
help-ask--wait = 等待多久；0 表示不等待 [默认：设置 wait.seconds]
help-withdraw = 撤回你的问题；对方的模型会停止，草稿会被删除
help-withdraw--request_id = `c2c ask` 输出的 ID
help-answers = 收取等待中的消息，并搜索团队分享的回答和你自己的回答
help-answers--query = 你想知道什么，或一条回答的 ID [默认：列出最新分享的回答]
help-answers--mine = 只列出此仓库分享的回答，代码有改动的排在前面
help-answers--limit = 最多列出这么多条 [默认：5；没有查询词时为 20]
help-answers--forget = 删除某位作者分享的回答。同房间的人仍在分享的回答会再次出现
help-share = 把你的一条回答分享到你的房间，或发送草稿并分享
help-share--request_id = 问题的 ID，`c2c inbox` 会显示
help-share--title = 别人据以找到它的标题 [默认：回答的第一句]
help-share--rooms = 分享到这个房间；可重复指定 [默认：你与提问者共同的房间]
help-unshare = 从每位同事那里收回一条已分享的回答
help-unshare--request_id = `c2c answers --mine` 显示的 ID
help-renew = 让你的模型重写一条已分享的回答，作为草稿供你审核
help-renew--request_id = `c2c answers --mine` 显示的 ID
help-ask-again = 向回答的作者再问一次同样的问题，并等待回答
help-ask-again--request_id = `c2c ask` 或 `c2c answers` 输出的 ID
help-ask-again--wait = 等待多久；0 表示不等待 [默认：设置 wait.seconds]
help-forward = 把问题转给对方建议的同事，并等待回答
help-forward--request_id = `c2c ask` 输出的 ID
help-forward--wait = 等待多久；0 表示不等待 [默认：设置 wait.seconds]
help-wait = 等待先前某个问题的回答
help-wait--request_id = `c2c ask` 输出的 ID
help-wait--timeout = 等待多久；0 表示只查看 [默认：设置 wait.seconds]
help-inbox = 收取消息，并显示同事的问题
help-inbox--request_id = 完整显示这一个会话
help-inbox--all = 显示你所有档案的
help-inbox--unread = 只显示未读的
help-inbox--open = 只显示仍在等待回复的
help-inbox--sent = 显示你自己的问题和文件，而不是同事的
help-inbox--query = 只显示含有此文本的，包括你自己的问题
help-inbox--limit = 最多显示多少条 [默认：20]
help-reply = 亲自回答同事的问题
help-reply--request_id = `c2c inbox` 显示的 ID
help-reply--text = 回答；- 表示标准输入
help-reply--correct = 取代先前发出的回答
help-reply--snippet = 要给对方看的文本文件
help-send-file = 向在线的同事发送不超过 64 MiB 的文件
help-send-file--to = 对方的 ID 或姓名
help-send-file--message = 关于该文件的问题；- 表示标准输入
help-transfers = 列出正在传输的文件，或取消其中一个
help-transfers--cancel = 结束此传输
help-review = 列出模型的草稿，或发送、修改、让模型修订、转介、拒绝其中一份
help-review--request_id = 问题的 ID；不指定操作时显示其草稿
help-review--all = 列出你所有档案的草稿
help-review--action =
    send：按原样发送草稿
    edit：改发另一段文本；未给出文本时，在 $VISUAL 或 $EDITOR 中修改草稿
    revise：告诉模型如何修改；对方看不到这段要求，新的草稿仍需审核
    refer：告知对方改问谁；不需要草稿
    decline：告知对方不会有回答；不需要草稿
    retry：把问题重新交给 `c2c serve` 的模型，例如在出错之后
help-review--text = edit 的回答、revise 的修改要求，或 refer、decline 的附言；- 表示标准输入
help-review--text_option = 与 TEXT 相同
help-review--to = 用于 refer：可能知道答案的同事的 ID 或姓名
help-review--revision = 仅当草稿仍是此修订版时才发送、修改或修订；--json 会显示修订版号
help-listen = 保持在线，每个事件输出一行
help-serve = 用模型回答关于你的仓库的问题，直到被停止
help-serve--dirs = 模型可以读取的文件夹，各自对应其所在仓库的档案
help-serve--all = 为你的所有档案作答，各自依据此前确认的文件夹
help-serve--agent = 通过你已登录的这个智能体的命令行程序来回答
help-serve--model_url = 兼容 OpenAI 的端点，通常以 /v1 结尾
help-serve--model = 模型在该端点或该智能体中的名称
help-serve--context_tokens = 模型的完整上下文，含请求和回复 [默认：从端点获知]
help-serve--model_option = 每个请求正文中的额外字段；可重复
help-serve--allow = 回答这些人时无需审核
help-serve--allow_anyone = 回答你所在房间的任何人都无需审核
help-serve--jobs = 每个仓库同时回答多少个问题；其中一个名额留给尚无问题在处理的人 [默认：{ $default }]
help-preview = 显示针对某个问题会发给模型的内容，但不调用模型
help-preview--text = 问题；- 表示标准输入
help-preview--keywords = 随问题附带的关键词，用逗号分隔
help-preview--context_tokens = 模型的完整上下文，与 `c2c serve` 相同 [默认：较大的上下文]
help-preview--dir = 你交给 `c2c serve` 的文件夹 [默认：此仓库]
help-visible = 显示模型可以看到哪些文件，以及其余文件被哪条规则隐藏
help-visible--path = 只看此文件或文件夹
help-visible--all = 列出每个文件，无论有多少
help-visible--dir = 你交给 `c2c serve` 的文件夹 [默认：此仓库]
help-mcp = 通过标准输入输出，向 MCP 宿主提供七个工具
help-mcp--dir = 要使用其档案的仓库中的文件夹 [默认：当前文件夹；不在仓库中时为宿主的根目录]
help-mcp--no_elicitation = 用于会自动拒绝所有询问的宿主：不再询问，以宿主对工具的批准作为同意发送消息 [环境变量：C2C_NO_ELICITATION]
help-room = 创建、加入和管理房间
help-room-create = 创建房间，并成为房主
help-room-create--name = 房间
help-room-create--password_stdin = 从标准输入读取房间密码；在终端中不回显
help-room-join = 加入房间
help-room-join--name = 房间
help-room-join--password_stdin = { help-room-create--password_stdin }
help-room-leave = 让此档案退出房间
help-room-list = 列出中继上的所有房间
help-room-members = 列出房间的成员
help-room-invite = 输出一份邀请：一行文本，可让一个人无需房间密码即可加入
help-room-invite--name = 通过邀请加入的房间
help-room-invite--uses = 可供多少人使用 [默认：{ $default }]
help-room-invite--days = 有效天数 [默认：{ $default }]
help-room-invite--password_stdin = 只有成员才能邀请，因此先加入房间，密码从标准输入读取
help-room-invites = 列出你生成的可用邀请，以及你拥有的房间的邀请
help-room-revoke = 撤销邀请
help-room-revoke--id = `c2c room invites` 显示的 ID
help-room-rename = 给房间改名（房主或管理员）
help-room-password = 更改或清除房间密码（房主或管理员）
help-room-password--name = 房间
help-room-password--password_stdin = { help-room-create--password_stdin }
help-room-password--clear = 允许任何人加入
help-room-remove = 移出某人，并禁止其再次加入（房主或管理员）
help-room-remove--name = 房间
help-room-remove--id = 此人的任一 ID
help-room-readmit = 允许被移出的人重新加入（房主或管理员）
help-room-readmit--name = 房间
help-room-readmit--id = 此人的任一 ID
help-room-hand-over = 把房间转让给另一位成员（房主或管理员）
help-room-hand-over--name = 房间
help-room-hand-over--id = 此人的任一 ID
help-room-dissolve = 解散房间（房主或管理员）
help-admin = 使用管理员令牌管理中继
help-admin-people = 列出所有成员、各自的邀请人和最后在线时间
help-admin-invites = 列出所有可用的邀请
help-admin-revoke = 撤销邀请
help-admin-revoke--id = `c2c admin invites` 显示的 ID
help-admin-devices = 列出所有房间中在线的设备
help-admin-kick = 断开某台设备的连接一分钟
help-admin-ban = 封禁某个 ID 背后的人，并撤销其可用的邀请
help-admin-unban = 解除封禁
help-admin-bans = 列出封禁
help-admin-release = 释放某个 ID 供其他密钥使用；它会退出房间，待收的消息会被退回
help-config = 显示或更改设置
help-config-get = 显示一项或全部设置
help-config-forget-editors = 在此仓库中不再遵循 VS Code 更严格的设置和信任状态，直到它再次打开此仓库
help-config-set = 更改一项设置，适用于你的所有仓库
help-doctor = 检查地址、代理、TLS、令牌、版本、ID 和房间，并指出第一个失败项
help-breaker = 重置熔断器，它用于阻止智能体无休止地互相提问
help-breaker-reset = 重新开始统计往来次数
help-history = 清除已结束的会话
help-history-clear = 删除已结束且已读的会话；审计日志仍然保留
help-audit = 以 JSON Lines 输出收发记录
help-audit--all = 你在本机的所有工作区，包括 VS Code 中的
help-audit--since = 只显示此后的记录：日期、时间，或 7d、12h 这样的时长
help-key = 显示你的密钥指纹，或把密钥迁移到另一台机器
help-key-show = 输出你的密钥指纹，供同事核对或允许
help-key-export = 用口令加密你的密钥，并写入新文件
help-key-export--file = 密钥文件
help-key-export--passphrase_stdin = 从标准输入读取口令，不再提示
help-key-import = 从这样的文件导入密钥
help-key-import--file = 密钥文件
help-key-import--passphrase_stdin = { help-key-export--passphrase_stdin }
help-retire = 把此档案从所有人的列表中移除；`c2c setup` 可以恢复
help-retire--id = 你的另一份档案，即使其文件夹已不存在
help-completions = 输出 shell 补全脚本
help-completions--shell = 可选值：{ $values }
